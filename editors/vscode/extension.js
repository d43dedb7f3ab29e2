// Starts `lemmalint lsp`. All the work is the server's.
const { window, workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

const LANGUAGES = ["latex", "tex", "markdown", "quarto", "rmd"];
let client;

exports.activate = () => {
  const command = workspace.getConfiguration("lemmalint").get("path");
  client = new LanguageClient(
    "lemmalint",
    { command, args: ["lsp"] },
    {
      documentSelector: ["file", "untitled", "vscode-notebook-cell"].flatMap((scheme) =>
        LANGUAGES.map((language) => ({ scheme, language })),
      ),
      synchronize: { fileEvents: workspace.createFileSystemWatcher("**/*.{tex,sty,cls,md,qmd}") },
    },
  );
  return client
    .start()
    .catch(() => window.showErrorMessage(`"${command}" did not start. Install lemmalint, or set lemmalint.path.`));
};

exports.deactivate = () => client?.stop();
