;;; -*- lexical-binding: t -*-
(with-eval-after-load 'eglot
  (add-to-list 'eglot-server-programs '((latex-mode LaTeX-mode markdown-mode) "lemmalint" "lsp")))
(dolist (hook '(latex-mode-hook LaTeX-mode-hook markdown-mode-hook))
  (add-hook hook #'eglot-ensure))
