"""Documents: which relations are claims, what the page lets them assume, and which failures are findings.

The stages, each of which imports only from those before it:

- `outline`: the text as statements with roles and scopes, and the steps that they make
- `forms`: other forms of a step, such as that with an equation put in
- `context`: what the page and its conventions let a step assume
- `deciding`: the trials of a step, and its verdict

`passages` runs them on a stretch of a document. `stated` serves the displays that a comment states to be claims.
"""

from verify.documents.checking import check_document, explain
from verify.documents.stated import StatedDisplay, stated_displays

__all__ = ["StatedDisplay", "check_document", "explain", "stated_displays"]
