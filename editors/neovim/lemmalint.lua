vim.lsp.config("lemmalint", {
  cmd = { "lemmalint", "lsp" },
  filetypes = { "tex", "plaintex", "markdown", "quarto", "rmd" },
  root_markers = { ".git" },
})
vim.lsp.enable("lemmalint")
vim.lsp.inlay_hint.enable()
