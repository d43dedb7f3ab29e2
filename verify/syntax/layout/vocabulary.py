"""The commands and words that are known, each under one spelling."""


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _commands(names: str) -> frozenset[str]:
    return frozenset("\\" + name for name in names.split())


def _spellings(table: dict[str, str]) -> dict[str, str]:
    return {other: usual for usual, others in table.items() for other in others.split()}


GREEK = _commands(
    "alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa varkappa lambda mu nu xi pi varpi "
    "rho varrho sigma varsigma tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi "
    "Psi Omega ell hbar imath jmath"
)

ORDERS = frozenset("<>") | _commands("le ge prec preceq succ succeq")
COMPARISONS = ORDERS | {"=", r"\ne", r"\equiv"}
RELATIONS = (
    COMPARISONS
    | {":=", "=:"}
    | _commands(
        "approx propto sim in notin gets to mapsto ll gg lesssim gtrsim asymp subset subseteq supset supseteq ni"
    )
)
ARROWS = _commands("implies impliedby iff")
CONNECTIVES = _commands("land lor neg")
ADDITIVE = frozenset("+-") | _commands("pm mp")
MULTIPLICATIVE = frozenset("/*") | _commands("cdot times otimes odot circ bmod pmod bullet")
MODULI = _commands("bmod pmod")
BIG = _commands("sum prod bigwedge bigvee bigoplus bigcup bigcap")
INFIX = RELATIONS | ARROWS | ADDITIVE | MULTIPLICATIVE | frozenset(",;:") | _commands("land lor oplus cup cap setminus")
MARKS = frozenset(
    ("&", "\\\\", r"\quad", r"\label", r"\remark")
)  # they arrange a display, and mean nothing within a formula
MEANS = ("E", r"\mathbb{E}", r"\mathrm{E}", r"\mathbf{E}")
DIFFERENTIALS = ("d", r"\mathrm{d}")
OPENERS = {"(": ")", "[": "]", r"\{": r"\}"} | {
    rf"\l{name}": rf"\r{name}" for name in ("vert", "Vert", "angle", "floor", "ceil")
}
SIGNS = (
    INFIX
    | BIG
    | CONNECTIVES
    | MARKS
    | {*OPENERS, *OPENERS.values(), "|", r"\|", "!", ".", "?", r"\%", r"\#"}
    | _commands("int oint partial nabla infty dots vdots ddots top dagger perp mid forall exists over choose emptyset")
    | _commands("star uparrow downarrow")
)

ALIASES = _spellings(
    {
        r"\le": r"\leq \leqslant \leqq",
        r"\ge": r"\geq \geqslant \geqq",
        r"\ne": r"\neq",
        "<": r"\lt",
        ">": r"\gt",
        r"\succeq": r"\succcurlyeq",
        r"\preceq": r"\preccurlyeq",
        ":=": r"\coloneqq \coloneq \triangleq \doteq \defeq",
        "=:": r"\eqqcolon",
        ":": r"\colon",
        r"\approx": r"\simeq \cong \approxeq \thickapprox",
        r"\implies": r"\Rightarrow \Longrightarrow \therefore",
        r"\impliedby": r"\Leftarrow \Longleftarrow",
        r"\iff": r"\Leftrightarrow \Longleftrightarrow \leftrightarrow \longleftrightarrow",
        r"\mapsto": r"\longmapsto",
        r"\mathfrak": r"\frak",
        r"\bigcup": r"\bigsqcup \biguplus",
        r"\to": r"\rightarrow \longrightarrow",
        r"\gets": r"\leftarrow \longleftarrow",
        r"\downarrow": r"\searrow",
        r"\uparrow": r"\nearrow",
        r"\land": r"\wedge \&",
        r"\lor": r"\vee",
        r"\neg": r"\lnot",
        r"\oplus": r"\veebar",
        r"\dots": r"\ldots \cdots \dotsc \dotsb \dotsm \dotso \hdots",
        r"\top": r"\intercal",
        r"\dagger": r"\dag",
        r"\perp": r"\bot \Perp \indep",
        r"\emptyset": r"\varnothing",
        r"\setminus": r"\backslash \smallsetminus",
        r"\cdot": r"\cdotp \centerdot \vdot",
        "/": r"\div \slash",
        "*": r"\ast",
        r"\pmod": r"\mod",
        "|": r"\vert \arrowvert",
        r"\|": r"\Vert \parallel \Arrowvert",
        r"\{": r"\lbrace",
        r"\}": r"\rbrace",
        "[": r"\lbrack",
        "]": r"\rbrack",
        "(": r"\lparen",
        ")": r"\rparen",
        "\\\\": r"\cr \newline",
        r"\quad": r"\qquad \hfill",
        r"\,": r"\; \: \> ~ \thinspace \medspace \thickspace \enspace \enskip \space",
        r"\frac": r"\tfrac \dfrac \cfrac \nicefrac \sfrac",
        r"\binom": r"\tbinom \dbinom",
        r"\left": r"\mleft",
        r"\right": r"\mright",
        r"\hat": r"\widehat",
        r"\tilde": r"\widetilde",
        r"\bar": r"\overline",
        r"\vec": r"\overrightarrow",
        r"\mathbf": r"\textbf \boldsymbol \bm \pmb \bold \mathbfit \symbf \bb \mb \mbf \bs \vect \matr",
        r"\mathcal": r"\mc",
        r"\mathbb": r"\mathbbm \mathds \Bbb \mathbbold",
        r"\mathrm": r"\operatorname \operatornamewithlimits \mathsf \mathtt \mathup",
        r"\mathit": r"\mathnormal",
        r"\text": r"\textrm \textnormal \textup \textsf \texttt \textit \textsc \mbox \hbox \emph \fbox",
        r"\overset": r"\stackrel",
        r"\underbrace": r"\overbrace \underbracket \overbracket",
        r"\label": r"\tag",
        r"\Gamma": r"\varGamma",
        r"\Sigma": r"\varSigma",
        r"\Phi": r"\varPhi",
    }
) | {"\\ ": r"\,"}

# Commands that stand for other LaTeX.
SHORTHANDS = {
    r"\iint": r"\int\int",
    r"\iiint": r"\int\int\int",
    r"\xlongequal": r"\noted=",
    r"\xrightarrow": r"\noted\to",
    r"\xleftrightarrow": r"\noted\mapsto",
    r"\because": r"\text{ because }",
    r"\xRightarrow": r"\noted\implies",
    r"\dd": r"{\mathrm{d}}",
    r"\degree": r"^\circ",
    r"\textdegree": r"^\circ",
    **{f"\\{letter * count}": rf"{{\mathbb{{{letter}}}}}" for letter in "RNZQCEP" for count in (1, 2)},
    **dict.fromkeys((r"\Reals", r"\reals"), r"{\mathbb{R}}"),
}

FONTS = _commands("mathbf mathbb mathcal mathscr mathfrak mathrm mathit")
FONT_SWITCHES = {r"\bf": r"\mathbf", r"\cal": r"\mathcal", r"\rm": r"\mathrm", r"\sf": r"\mathrm", r"\it": r"\mathit"}
ACCENTS = _commands("hat bar tilde vec dot ddot check breve acute grave underline mathring")
SIZES = frozenset(f"\\{size}{side}" for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r", "m"))
SILENT = _commands(
    "! - / $ displaystyle textstyle scriptstyle scriptscriptstyle limits nolimits nonumber notag mathstrut strut "
    "allowbreak nobreak relax protect hline qedhere qed square blacksquare Box checkmark displaybreak small "
    "footnotesize large Large normalsize boldmath negthinspace negmedspace negthickspace xspace "
    "bgroup egroup hfil centering scriptsize tiny checkoddpage reversemarginpar normalmarginpar footnotemark "
    "nn non nonum IEEEnonumber IEEEyesnumber IEEEyessubnumber numberthis nolinebreak unskip"
)
# These go, with the length or number after them.
SKIPS = _commands("kern mkern hskip mskip vskip penalty postdisplaypenalty predisplaypenalty")
# These go, with their first argument.
HIDING = _commands(
    "phantom hphantom vphantom color textcolor colorbox vspace hspace mspace raisebox href cline textcircled cancelto "
    "index"
)
# What these hold stands beside the formula, as a remark.
MARGINS = _commands("marginnote marginpar sidenote footnote footnotetext todo intertext shortintertext")
# These show their argument as it is.
WRAPPERS = _commands(
    "boxed mathop mathrel mathbin mathord mathopen mathclose mathinner ensuremath smash cancel bcancel xcancel "
    "mathclap mathllap mathrlap lefteqn shoveleft shoveright"
)
REFERENCES = _commands("eqref ref cref Cref autoref cite")

ALIGNMENTS = words(
    "align aligned alignat alignedat flalign split gather gathered multline multlined equation eqnarray "
    "displaymath math dmath dgroup subequations subeqnarray IEEEeqnarray xalignat xxalignat empheq"
)
MATRICES = dict.fromkeys(words("matrix array pmatrix bmatrix Bmatrix smallmatrix psmallmatrix bsmallmatrix"), "") | {
    "vmatrix": r"\lvert \rvert",
    "Vmatrix": r"\lVert \rVert",
}
CASES = frozenset(("cases", "dcases"))

CIRCULAR = words("sin cos tan cot sec csc sinh cosh tanh coth sech csch")
_USUAL = CIRCULAR | words("arcsin arccos arctan exp log ln lg sqrt erf erfc")
_USUAL |= words("det rank diag vec abs floor ceil gcd lcm arg max min sup inf lim limsup liminf argmax argmin Re Im SD")
# Upright words that mean something, by their usual spelling. Each is also read as a command, and as bare letters.
WORDS = {word: word for word in _USUAL} | _spellings(
    {
        "arcsin": "asin",
        "arccos": "acos",
        "arctan": "atan arctg",
        "arsinh": "arsinh arcsinh asinh",
        "arcosh": "arcosh arccosh acosh",
        "artanh": "artanh arctanh atanh",
        "cot": "ctg cotg",
        "csc": "cosec",
        "sign": "sign sgn",
        "tr": "tr Tr trace Trace",
        "det": "Det",
        "rank": "Rank",
        "diag": "Diag",
        "Var": "Var var",
        "Cov": "Cov cov",
        "Corr": "Corr corr",
        "SD": "std",
        "Pr": "Pr Prob",
    }
)

# Words that are prose, even where they are set like a name.
PROSE = words(
    "if iff for all any each every where when whenever with and or otherwise else elsewhere is are as at by since "
    "so thus hence then because given random iid independent odd even such that subject to on in const constant "
    "st"
)


def is_standard(command: str) -> bool:
    tables = (SIGNS, GREEK, ALIASES, FONTS, ACCENTS, SIZES, WRAPPERS, HIDING, MARGINS)
    return any(command in table for table in tables) or command[1:] in WORDS or command in (r"\text", r"\binom")
