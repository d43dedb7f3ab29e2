"""Each case is a claim, after its givens and a double semicolon for each."""

import pytest

from verify.elaborate.statements import Unread, read_statement
from verify.operators import plain, shape_error
from verify.terms import Basis, Kind, Role, op_of, rewrite

VECTOR, SQUARE = r"x, y \in \mathbb{R}^n ;; ", r"A, B \in \mathbb{R}^{n \times n} ;; "
FUNCTIONS, RANDOM = r"f, g: \mathbb{R} \to \mathbb{R} ;; ", r"X, Y \text{ random} ;; "


def outcomes(case):
    *givens, claim = case.split(";;")
    return read_statement(claim, givens)


def problem(case):
    (only,) = outcomes(case)
    assert not isinstance(only, Unread), only
    return only


def guesses(case):
    return [given.text for given in problem(case).givens if given.basis is Basis.GUESSED]


def flat(term):
    def flattened(node):
        if op_of(node) not in ("add", "mul"):
            return node
        parts = [part for arg in node.args for part in (arg.args if op_of(arg) == node.op else [arg])]
        return type(node)(node.op, tuple(parts))

    return rewrite(term, flattened)


# The left side is the notation, and the right side spells it out.
SAME = [
    r"2u/3 \cdot v = \frac{2u}{3} v",
    r"a(b + c)^2 = a \cdot (b + c)^2",
    r"\sin 2x \cos x = \sin(2x) \cdot \cos(x)",
    r"\cos^2 x = (\cos(x))^2",
    r"\sin(x)^2 y = (\sin(x))^2 \cdot y",
    r"\tan^{-1} x = \arctan(x)",
    r"\log n! = \log(n!)",
    r"\log (n - k)! = \log((n - k)!)",
    r"\mathrm{e}^x = \exp(x)",
    r"1e-3 + 1{,}000 + 5\% = 0.001 + 1000 + \frac{5}{100}",
    r"Re^x = R \cdot \exp(x)",
    r"t, r \in \mathbb{R} ;; tr(x + 1) = t \cdot r \cdot (x + 1)",
    r"(x)_+ = \max(x, 0)",
    r"\mathrm{ReLU}(x) = \max(0, x)",
    r"[x > 0] + I(x > 0) + \mathbf{1}_{\{x > 0\}} = \mathbb{1}\{x > 0\} + \mathbb{1}\{x > 0\} + \mathbb{1}\{x > 0\}",
    r"\delta_{ij} = \mathbb{1}\{i = j\}",
    r"z \in \mathbb{C} ;; \bar{z} = z^*",
    r"$sqrt(x**2) == \sqrt{x^2}$",
    r"x^-1 + e^-x + 0{,}125 = x^{-1} + e^{-x} + 0.125",
    r"0.1\overline{6} + 25% = (0.1 + \frac{6}{90}) + \frac{25}{100}",
    r"sin(theta) + (7 mod 3) = \sin\theta + (7 \bmod 3)",
    r"\gcd(a, b, c) = \gcd(\gcd(a, b), c)",
    VECTOR + r"\sum x_i + \sum y_i = \sum_{i=1}^n x_i + \sum_{i=1}^n y_i",
    r"\sum_{k=1}^n k + \int_0^1 \frac{dk}{1 + k} = \left(\sum_{k=1}^n k\right) + \int_0^1 \frac{1}{1 + k} \, dk",
    SQUARE + r"\sum_j A_{jj} + \sum_{ij} A_{ij} = \left(\sum_j A_{jj}\right) + \sum_{i,j} A_{ij}",
    VECTOR + r"\sum\sum_{i<j} x_i x_j = \sum_{i<j} x_i x_j",
    r"a / -b / c = \frac{\frac{a}{-b}}{c}",
    r"(2) \quad \textcolor[rgb]{1,0,0}{x} + \smash[b]{y} = x + y \qquad (3)",
    r"\text{LHS} = \mathrm{j} = \mathrm{i} = RHS",
    r"\sum_1^n k + \sum_{k=1}^{k=n} k = \sum_{k=1}^n k + \sum_{k=1}^n k",
    # Packages.
    r"\abs{x}y + \abs*{x}^3 + \floor{x}^2 = |x| y + |x|^3 + \lfloor x \rfloor^2",
    r"\dv[2]{x} \sin[3](x) = \frac{d^2}{dx^2} \sin^3 x",
    r"\pdv{(x y^2)}{x}{y} = \frac{\partial^2}{\partial x \partial y} (x y^2)",
    r"\eval{\qty(x + 1)^2}_a^b = (b + 1)^2 - (a + 1)^2",
    r"\begin{bmatrix*}[r] a & b \end{bmatrix*} = \pmqty{a & b}",
    # Reach.
    r"-7 \bmod 3 = (-7) \bmod 3",
    SQUARE + r"\operatorname{tr} (A - B)^T (A - B) = \operatorname{tr}((A - B)^\top (A - B))",
    r"\sum_{k=1}^n a_k + b_k + c = \left(\sum_{k=1}^n (a_k + b_k)\right) + c",
    r"\sum_{k=1}^n a_k - \sum_{k=1}^n b_k = \left(\sum_{k=1}^n a_k\right) - \left(\sum_{k=1}^n b_k\right)",
    r"\prod_{i=1}^n a_i \prod_{i=1}^n b_i = \left(\prod_{i=1}^n a_i\right) \left(\prod_{i=1}^n b_i\right)",
    r"\frac{d}{dx} x \sin x + x = \left(\frac{d}{dx} (x \sin x)\right) + x",
    r"\sin -x \cos x = \sin(-x) \cos(x)",
    r"(a \mod {n + 1}) = (a \bmod (n + 1))",
    # Ranges.
    VECTOR + r"\sum_i x_i = \sum_{i=1}^n x_i",
    VECTOR + r"\sum x_i y_i = \sum_{i=1}^n x_i y_i",
    VECTOR + r"\sum_{i<j} x_i x_j = \sum_{i=1}^n \sum_{j=i+1}^n x_i x_j",
    SQUARE + r"\sum_{i,j} A_{ij} = \sum_{i=1}^n \sum_{j=1}^n A_{i,j}",
    r"\sum_{0 \le k < n} k = \sum_{k=0}^{n-1} k",
    r"\sum_{k \ge 1} x^k = \sum_{k=1}^\infty x^k",
    r"\sum_{i \in [n]} i + \sum_{i = 1, \dots, n} i = \sum_{i=1}^n i + \sum_{i=1}^n i",
    r"\sum_{y \in \{0, 1\}} p^y = p^0 + p^1",
    r"\sum_{j=1, j \ne i}^n j = \sum_{j=1}^n \begin{cases} j & j \ne i \\ 0 & \text{otherwise} \end{cases}",
    # Dots.
    VECTOR + r"x_1 y_1 + \dots + x_n y_n = \sum_{k=1}^n x_k y_k",
    r"c + a_1 + a_2 + \dots + a_{n-1} + a_n = c + \sum_{k=1}^n a_k",
    r"1 + 3 + \dots + (2n - 1) = \sum_{k=1}^n (2k - 1)",
    r"x^n + \dots + x + 1 = \sum_{k=0}^n x^{n-k}",
    r"1 + x + x^2 + \dots + x^n = \sum_{k=0}^n x^k",
    r"1 + x + \frac{x^2}{2!} + \frac{x^3}{3!} + \dots = \sum_{k=0}^\infty \frac{x^k}{k!}",
    r"1 - \frac12 + \frac13 - \dots = \sum_{k=1}^\infty (-1)^{k+1} \frac1k",
    r"\binom{n}{0} + \dots + \binom{n}{n} = \sum_{k=0}^n \binom{n}{k}",
    r"n(n-1) \cdots (n-k+1) = \prod_{j=1}^k (n - j + 1)",
    r"\max(x_1, \dots, x_n) = \max_{1 \le k \le n} x_k",
    # Matrices.
    SQUARE + r"|A| A^{-T} = \det(A) (A^{-1})^\top",
    SQUARE + r"A + 2I + 0 = A + 2I_n + 0_{n \times n}",
    SQUARE + r"\begin{bmatrix} I & A \\ 0 & B \end{bmatrix} = \begin{pmatrix} I_n & A \\ 0_{nn} & B \end{pmatrix}",
    SQUARE + VECTOR + r"x' A y = x^\top A y",
    SQUARE + VECTOR + r"\|x\|_A = \sqrt{x^\top A x}",
    VECTOR + r"x \cdot y + \mathbf{1}^T x = \langle x, y \rangle + \mathbf{1}_n^\top x",
    r"A \in \mathbb{R}^{m \times n} ;; X \in \mathbb{R}^{n \times p} ;; "
    r"(I \otimes A) \operatorname{vec}(X) = (I_p \otimes A) \operatorname{vec}(X)",
    SQUARE + r"A^T_{ij} = (A^\top)_{i,j}",
    SQUARE + r"A_{ik} (A^{-1})_{kj} = A_{ik} \cdot (A^{-1})_{kj}",
    # Calculus.
    r"\int_{-\infty - \mu}^{\infty + \mu} d \, dx = \int_{-\infty}^\infty (d) \, dx",
    r"\partial_x^2 x^3 = \frac{\mathrm{d}^2 x^3}{\mathrm{d}x^2}",
    r"\left[ x^2 \right]_a^b = b^2 - a^2",
    r"x^2 y \Big|_{x=1}^{2} = 2^2 y - 1^2 y",
    r"[e^{-x}]_0^\infty = \left(\lim_{x \to \infty} e^{-x}\right) - e^{-0}",
    r"\int_0^1 dx \int_0^x dy \, x y = \int_0^1 \int_0^x x y \, dy \, dx",
    r"\int_{\mathbb{R}} \frac{dx}{1 + x^2} = \int_{-\infty}^\infty \frac{1}{1 + x^2} \, \mathrm{d}x",
    r"\lim_{x \downarrow 0} x = \lim_{x \to 0^+} x",
    FUNCTIONS + r"f^{(2)}(x) + (f \circ g)(x) = f''(x) + f(g(x))",
    r"\int_0^1 \int_0^2 \frac{dx \, dy}{1 + x y^2} = \int_0^1 \int_0^2 \frac{1}{1 + x y^2} \, dx \, dy",
    r"\int_0^1 \int_0^2 dx \, dy \, x y^2 = \int_0^1 \int_0^2 x y^2 \, \text{dx} \diff y",
    r"\int_0^1 dx/(1 + x) = \int_0^1 \frac{1}{1 + x} \, dx",
    r"d/dx (x^3) + ∂/∂x (x y) = \frac{d}{dx} x^3 + \partial_x (x y)",
    r"\left. \frac{d}{dt} \right|_{t=0} e^{2t} = \left. \frac{d}{dt} e^{2t} \right|_{t=0}",
    # Chance.
    RANDOM + r"\mathbb{V}\mathrm{ar}(X) = \operatorname{Var}[X]",
    RANDOM + r"E[X]^2 + \mathbb{E} X^2 = (\mathbb{E}[X])^2 + \mathbb{E}[X^2]",
    RANDOM + r"\Pr[X > 0 \mid Y > 0] = \frac{P(X > 0, Y > 0)}{P(Y > 0)}",
    RANDOM + r"E[X | X > 0] = \frac{E[\mathbb{1}\{X > 0\} X]}{P(X > 0)}",
    # Definitions.
    r"b := a + 1 ;; a := 2c ;; b = 2c + 1",
    r"T_n(x) := \cos(n x) ;; T_2(y) = \cos(2y)",
    r"S_n := \sum_{k=1}^n k ;; S_{m+1} = \sum_{k=1}^{m+1} k",
    r"KL(p, q) := p - q ;; KL(a, b) = a - b",
    r"s^2 := a + b ;; s^2 + s = (a + b) + \sqrt{a + b}",
    r"y := x^2 ;; \frac{dy}{dx} = \frac{d}{dx} x^2",
    r"i := \sqrt{-1} ;; \sum_{i=1}^n i = \sum_{i=1}^n (i)",
    RANDOM + r"\mathrm{MSE}(T) := E[(T - c)^2] ;; \mathrm{MSE}(X) = E[(X - c)^2]",
]


@pytest.mark.parametrize("case", SAME)
def test_a_form_means_what_it_spells_out(case):
    read = problem(case)
    left, right = read.claim.args
    assert flat(left) == flat(right)
    assert read.is_certain and not shape_error(read.claim)


@pytest.mark.parametrize(
    ("case", "claim"),
    [
        (r"T > 0 ;; \gamma^T \gamma = 1", "γ^T γ = 1"),
        (r"(1 + r)^T > 1", "(1 + r)^T > 1"),
        (r"c := k + 1 ;; \sum_{k=1}^n c = 0", "Σ_{k'=1}^n (k + 1) = 0"),
        (r"x^2 = 4 \iff x = \pm 2", "x² = 4 ⟺ x = 2 ∨ x = -2"),
        (r"a \pm b = c \mp d", "a + b = c - d ∧ a - b = c + d"),
        (r"\neg p \lor q \land r \implies x > 0", "¬p ∨ q ∧ r ⟹ x > 0"),
        (r"x \in (0, 1] \iff x^2 \in \mathbb{Z}", "x > 0 ∧ x ≤ 1 ⟺ x² ∈ ℤ"),
        (r"n \in \mathbb{N} ;; 2 \mid n^2 + n", "(n² + n) mod 2 = 0"),
        (r"x != 0 => x! = 1", "x ≠ 0 ⟹ x! = 1"),
        (r"x_1 \land \dots \land x_n \implies x_1", "(∀ k ∈ {1, …, n}: x_k) ⟹ x_1"),
        (r"a \equiv b \pmod m", "(a - b) mod m = 0"),
        (r"a \equiv b \text{ mod } m", "(a - b) mod m = 0"),
        (r"(a \mod m) + b \mod m = c", "(a mod m + b) mod m = c"),
        (r"x^2 = 4 \implies x = 2, -2", "x² = 4 ⟹ x = 2 ∨ x = -2"),
        (r"x > 0 \text{ and } y > 0 \iff xy > 0", "x > 0 ∧ y > 0 ⟺ x y > 0"),
        (r"\cos(x \pm \pi) = -\cos x", "cos(x + π) = -cos(x) ∧ cos(x - π) = -cos(x)"),
        (r"p \land \neg p \equiv \bot", "(p ∧ ¬p) = 0"),
        (SQUARE + r"A^H = A", "Aᵀ = A"),
        (VECTOR + r"\|x - x'\| \ge 0", "‖x - x'‖ ≥ 0"),
    ],
)
def test_a_claim_is_read_as(case, claim):
    assert plain(problem(case).claim) == claim


@pytest.mark.parametrize(
    ("case", "facts"),
    [
        (r"p \in (0, 1] ;; p = 1", ["p > 0", "p ≤ 1"]),
        (r"x, y > 0 \text{ and } z \ne 1 ;; x = 1", ["x > 0", "y > 0", "z ≠ 1"]),
        (r"y \in \{\pm 1\} ;; y = 1", ["y = -1 ∨ y = 1"]),
        (r"\sqrt{x^2} = x \quad \text{for } x \ge 0", ["x ≥ 0"]),
        (r"a, b > 0, \ln(ab) = \ln a + \ln b", ["a > 0", "b > 0"]),
        (r"y > 0: \sqrt{y^2} = y", ["y > 0"]),
        (r"\sqrt{y^2} = y \; (y \ge 0)", ["y ≥ 0"]),
        (r"sqrt(y^2) = y for y > 0", ["y > 0"]),
        (r"(-1)^n = 1 \quad (n \text{ even})", ["n mod 2 = 0"]),
        (r"(-1)^n = -1 \text{ for odd } n", ["n mod 2 = 1"]),
        (r"x_i = 0, i \ge 2 ;; x_1 = 0", ["∀ i ∈ {2, …, ∞}: x_i = 0", "i ≥ 2"]),
        (r"x_i = 0 \text{ if } i \text{ is even} ;; x_1 = 0", ["∀ i ∈ {1, …, ∞}: i mod 2 = 0 ⟹ x_i = 0"]),
        (
            SQUARE + r"A_{ij} = 0 \quad (|i - j| > 1) ;; A = 0",
            ["∀ i ∈ {1, …, n}: ∀ j ∈ {1, …, n}: |i - j| > 1 ⟹ A_{i,j} = 0"],
        ),
        (r"x > 0 \text{ if } y > 0 ;; x > 0", ["y > 0 ⟹ x > 0"]),
        (VECTOR + r"x, y \text{ orthogonal} ;; x = y", ["⟨x, y⟩ = 0"]),
        (r"0 < a, b ;; 3 \mid n ;; a = b n", ["0 < a", "0 < b", "n mod 3 = 0"]),
        (r"x \in \mathbb{Z} \text{ if } y > 0 ;; x = y", ["y > 0 ⟹ x ∈ ℤ"]),
        (r"x_i > 0 \text{ for } i = 1, 2 ;; x_3 > 0", ["∀ i ∈ {1, …, ∞}: i = 1 ∨ i = 2 ⟹ x_i > 0"]),
        (r"x \ne 0, 1 ;; x = 2", ["¬(x = 0 ∨ x = 1)"]),
        (r"k = 1, \dots, n ;; k = 2", ["k ≤ n"]),
        (r"n \in \mathbb{Z}_0^- ;; m \in \mathbb{Z}_{\ge 2} ;; n < m", ["n ≤ 0", "m ≥ 2"]),
        (r"x \in \{t \in R \mid t^2 < 2\} ;; x < 2", ["x² < 2"]),
        (r"A, B \in M_n(\RR) ;; A and B symmetric ;; A = B", ["A = Aᵀ", "B = Bᵀ"]),
        (r"X, Y ~ N(0; 1) ;; X, Y \text{ uncorrelated} ;; E[X] = 0", ["X ~ N(0, 1)", "Y ~ N(0, 1)", "Cov(X, Y) = 0"]),
        (r"X \overset{d}{=} Y ;; E[X] = E[Y]", ["X ~ Y"]),
        (r"\forall x > 0: \log x < x", ["x > 0"]),
        (VECTOR + r"x_i \le x_{i+1} ;; x_1 = 0", ["∀ i ∈ {1, …, n - 1}: x_i ≤ x_{i + 1}"]),
        (r"\sum_{j=1}^n \delta_{ij} x_j = x_i", ["i ≤ n"]),
        (r"w_{t+1} := w_t - g ;; w_{t+1} < w_t", ["w_{t + 1} = w_t - g"]),
        (r"a_1 := 2 ;; a_2 := 3 ;; \sum_{i=1}^2 a_i = 5", ["a_1 = 2", "a_2 = 3"]),
        (VECTOR + r"x_i \overset{iid}{\sim} N(0, 1) ;; E[x] = 0", ["x ~ N(0, I)"]),
        (SQUARE + r"A_{ij} \overset{iid}{\sim} U(0, 1) ;; E[A] = B", ["A iid ~ Uniform(0, 1)"]),
        (VECTOR + r"x_n > 0 ;; x_1 = 0", ["x_n > 0"]),
        (VECTOR + r"x \perp y ;; x = y", ["⟨x, y⟩ = 0"]),
        (r"a_0 = 1 ;; a_{n+1} := 2a_n ;; a_3 = 8", ["a_0 = 1", "∀ n ∈ {0, …, ∞}: a_{n + 1} = 2a_n"]),
        (r"a_0 = 1 ;; a_n = n a_{n-1} ;; a_3 = 6", ["a_0 = 1", "∀ n ∈ {1, …, ∞}: a_n = n a_{n - 1}"]),
        (r"y_i > 0, \; i = 1, \dots, m ;; y_1 > 0", ["∀ i ∈ {1, …, m}: y_i > 0"]),
        (SQUARE + r"A \text{ is symmetric} ;; A = B", ["A = Aᵀ"]),
        (r"X \sim \mathrm{Exp}(\lambda) ;; E[X] = 1", ["λ > 0", "X ~ Exp(λ)"]),
        (r"X_1, \dots, X_n \overset{\text{i.i.d.}}{\sim} U[0, 1] ;; E[X_n] = 1", ["X iid ~ Uniform(0, 1)"]),
    ],
)
def test_a_given_adds_facts(case, facts):
    assert [*map(plain, problem(case).facts)] == facts


def sorts(case):
    return {(symbol.name, symbol.role): symbol for symbol in problem(case).symbols}


def test_limits_and_sizes_are_natural_unless_a_given_allows_zero():
    n = ("n", Role.VARIABLE)
    assert sorts(r"\sum_{k=1}^n k > 0")[n].kind is Kind.NATURAL
    assert sorts(r"\operatorname{tr}(I_n) = n")[n].kind is Kind.NATURAL
    assert sorts(r"n \ge 0 ;; \sum_{k=1}^n k > 0")[n].kind is Kind.INTEGER
    assert sorts(r"2^n > n")[n].kind is Kind.REAL


def test_copies_of_a_vector_are_a_family_of_vectors():
    found = sorts(r"V \in \mathbb{R}^d ;; V_1, \dots, V_k \overset{iid}{\sim} V ;; E[V_1] = E[V]")
    family, vector = found["V", Role.FAMILY], found["V", Role.VARIABLE]
    assert family.random and vector.random and family.shape == vector.shape


def test_numbered_names_join_the_family_that_a_sum_runs_through():
    assert problem(r"x_1, x_2 \in \mathbb{R}^d ;; \sum_{i=1}^2 x_i = x_1 + x_2").is_certain


def test_shapes_that_do_not_fit_still_make_a_claim():
    read = problem(r"A \in \mathbb{R}^{m \times n} ;; A + 1 = A^\top")
    assert read.is_certain and shape_error(read.claim)


@pytest.mark.parametrize(
    ("case", "guess"),
    [
        (r"E[XY] = E[X]E[Y]", r"Y \text{ random}"),
        (r"x \in \mathbb{R}^n ;; E[x x^T] = E[x] E[x]^T", r"\text{ random}"),
        (r"P(A \cup B) = P(A) + P(B)", r"B \text{ random}"),
        (r"(AB)^\top = A^\top B^\top", r"B \in \mathbb{R}^{n_{A} \times n_{A}}"),
        (r"(AB)^{-1} = A^{-1} B^{-1}", r"B \in \mathbb{R}^{n_{A} \times n_{A}}"),
        (r"tr(AB) = tr(BA)", r"B \in \mathbb{R}^{m_{A} \times n_{A}}"),
        (r"\mathbf{A}\mathbf{B} = \mathbf{B}\mathbf{A}", r"\mathbf{B} \in"),
        (r"\|x + y\| = \|x\| + \|y\|", r"y \in \mathbb{R}^{n_{x}}"),
        (r"AI = A", r"A \in"),
        (r"f(x + y) = f(x) + f(y)", "`f` is a function"),
        (r"\frac{dy}{dx} = 2x", "y = y(x)"),
        (r"e^{i\pi} = -1", r"i := \sqrt{-1}"),
        (r"z \bar{z} = |z|^2", r"z \in \mathbb{C}"),
        (r"V = IR", "not the identity"),
        (VECTOR + r"\sum_i (x_i - \bar{x}) = 0", "the mean"),
        (VECTOR + r"\log(e^x) = x", "entry by entry"),
        (r"\sum_{i=0}^m \begin{pmatrix} m \\ i \end{pmatrix} = 2^m", "binomial"),
        (r"\cos 2\pi (x + 1) = 1", "takes in `(x+1)`"),
        (r"\log p (1 - p) = 0", "ends before `(1-p)`"),
        (RANDOM + r"\mathbb{E} X (X - 1) = 0", "takes in `(X-1)`"),
        (r"x^{(2)} = x x", "not a power"),
        (r"\log \frac1n \sum_{i=1}^n x_i = 0", r"takes in `\sum"),
        (r"\sin(n + 1)x = 0", "takes in `x`"),
        (r"(1 + i)(1 - i) = 2", r"i := \sqrt{-1}"),
        (r"a + b \bmod m = 0", "is reduced"),
        (r"d(x^2) = 2x \, dx", "not a differential"),
        (r"x^2 = 1 \implies x_{1,2} = \pm 1", "is `x`"),
        (SQUARE + r"(AB)^t = B^t A^t", "the transpose"),
        (SQUARE + r"A * B = B * A", "not of their entries"),
        (r"q = 1 - p ;; \frac{d}{dp}(pq) = q - p", "is a definition"),
        (r"1 + 2 + \dots + 64 = 127", "simplest rule"),
        (RANDOM + r"\|X\|_2^2 = E[X^2]", "not a moment"),
        (r"{a + b}/2 \le a", "although they do not show"),
        (r"\cos\theta x = x \cos\theta", "ends before `x`"),
        (r"\varphi^2 = \varphi + 1", "golden ratio"),
        (r"f(t) := 2t ;; f^n(x) = 2^n x", "not an iterate"),
        (r"\sin{x}^2 \le 1", "ends before"),
        (r"e^2x > 0", "is a product"),
        (r"[x/2] \le x", "only group"),
        (r"C_5^2 = 10", "binomial"),
        (r"17 = 2 \bmod 5", "not a congruence"),
        (r"3^{-1} \equiv 2 \pmod 5", "not taken modulo"),
        (r"\int_0^1 x \, dx^2 = \frac23", "the limits of"),
        (r"area = 2", "not a word"),
        (r"u := x^2 y ;; u_x = 2xy", "partial derivative"),
        (r"X \sim N(0, \sigma) ;; E[X^2] = \sigma^2", "standard deviation"),
        (r"X \sim N(0, 1) ;; \sigma(X) = 1", "is a function"),
        (VECTOR + r"\|x\|^2 = \sum_i x[i]^2", "is an entry"),
        (SQUARE + r"(AB)_{ij} = A_{ik} B_{kj}", "not summed"),
        (SQUARE + r"\det A = \prod_i \lambda_i", "eigenvalue"),
        (SQUARE + r"A B = \det A I", "ends before `I`"),
        (r"1/2x = y", "takes in `x`"),
        (r"\log xy = z", "takes in `y`"),
        (r"2\frac12 = 1", "mixed number"),
        (r"a \land b = b \land a", "whole formulas"),
        (r"1 + 2 + \dots + 2^n = 0", "simplest rule"),
        (RANDOM + r"E(X - c)^2 \ge 0", "takes in"),
    ],
)
def test_a_doubtful_reading_is_a_guess(case, guess):
    assert any(guess in text for text in guesses(case)), guesses(case)


@pytest.mark.parametrize(
    "case",
    [
        "AB = BA",
        "a(b + c) = ab + ac",
        "g(x + 1) = gx + g",
        "E(1 + x) = E + Ex",
        r"\frac{d}{dx}(ax + b) = a",
        r"X \text{ random} ;; E[aX + b] = a E[X] + b",
        r"H \in \mathbb{R}^{n \times n} ;; H \preceq L I ;; \operatorname{tr}(H) \le nL",
        r"\Phi(0) = 1",
    ],
)
def test_plain_scalars_need_no_guess(case):
    assert not guesses(case)


@pytest.mark.parametrize(
    ("case", "reason"),
    [
        (r"x + \foo = 1", r"`\foo` is unknown"),
        (r"x + 1 ) + y = 1", "`)` has no partner"),
        (r"x \text\frac{a}{b} = 1", "are not mathematics"),
        (r"x + = 1", "ends after `+`"),
        (r"x + 1", "states nothing"),
        (r"2 3 = 6", "follows another number"),
        (r"x \approx 3", "not a relation that can be decided"),
        (r"\log n = O(n)", "order of growth"),
        (r"\mathrm{sinc}(0) = 1", "not known"),
        (r"1 + 4 + 6 + \dots + 100 = 0", "follow no rule"),
        (r"\int_0^1 x = 1", "no differential"),
        (r"x^2 = 1 \implies x = 1, x = -1", "a comma"),
        (r"a_1 - a_2 + \dots + a_n = 0", "follow no rule"),
        (r"\sqrt12 = 2\sqrt3", "add braces"),
        (r"\frac1n \to 0", "write a limit"),
        (r"s, t \in \mathbb{R} ;; (s \wedge t) \le s", "neither true nor false"),
        (r"\pi \in \mathbb{Q}", "not decided"),
        (r"17 \equiv_5 2", "with a subscript"),
        (r"X \overset{d}{=} -X", "not a relation that can be decided"),
        (r"\forall x \, \exists y: y > x", "exists"),
        (r"\forall x > 0 \; x^3 > 0", "makes no claim"),
        (r"a := b ;; b := a ;; a = 1", "refers to itself"),
    ],
)
def test_what_is_not_read_says_why(case, reason):
    (outcome,) = outcomes(case)
    assert reason in outcome.reason


def test_one_unreadable_member_leaves_the_rest_of_its_chain():
    assert [isinstance(link, Unread) for link in outcomes(r"a = \foo = b = c")] == [True, True, False]


def test_each_arrow_between_equations_is_a_step():
    links = outcomes(r"2x + 1 = 5 \implies 2x = 4 \implies x = 2")
    assert [plain(link.claim) for link in links] == ["2x + 1 = 5 ⟹ 2x = 4", "2x = 4 ⟹ x = 2"]


@pytest.mark.parametrize(
    "given",
    [
        r"f \text{ quasiconvex}",
        r"X \sim \mathrm{Zipf}(s)",
        r"x \in S",
        "x >",
        "",
        "x + 1",
        r"X \sim t_n",
        r"X \sim N_+(0, 1)",
        r"f \text{ odd}",
        r"X \sim \chi_k",
    ],
)
def test_a_given_that_is_not_read_makes_the_context_uncertain(given):
    read = problem(given + ";; f(x) = X")
    assert read.givens[0].basis is Basis.UNREAD and not read.is_certain


def test_a_definition_keeps_its_name_for_display():
    head, body = problem(r"\sigma(t) := 2t ;; \sigma(x) = 1").givens[0].abbreviation
    assert (plain(head), plain(body)) == ("σ(t)", "2t")


def doubling(count):
    return "".join(f"x_{{{k + 1}}} := x_{{{k}}} + x_{{{k}}} ;; " for k in range(count)) + f"x_{{{count}}} = 1"


@pytest.mark.parametrize(
    ("case", "reason"),
    [
        pytest.param("{" * 100_000, "longer than", id="open braces"),
        pytest.param("{" * 5000 + "x" + "}" * 5000 + "= 1", "nested", id="braces"),
        pytest.param("(" * 5000 + "x" + ")" * 5000 + "= 1", "nested", id="brackets"),
        pytest.param(r"\sin" * 2000 + " x = 1", "nested", id="functions"),
        pytest.param("-" * 2000 + "x = 1", "nested", id="signs"),
        pytest.param("x/" * 2000 + "x = 1", "stopped at", id="slashes"),
        pytest.param("9" * 5000 + "= 1", "digits", id="digits"),
        pytest.param("1e99999 = 1", "digits", id="exponent"),
        pytest.param(doubling(18), "parts", id="doubling names"),
        pytest.param("f(t) := t + t + t ;; " + "f(" * 12 + "x" + ")" * 12 + "= 1", "parts", id="tripling calls"),
    ],
)
def test_input_past_a_limit_is_refused(case, reason):
    (outcome,) = outcomes(case)
    assert reason in outcome.reason


def test_nesting_within_the_limit_is_read():
    assert problem(r"\frac{1}{1 + " * 25 + "x" + "}" * 25 + "> 0").is_certain
