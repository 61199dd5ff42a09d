import csv
import io

import pandas as pd
import pytest
from nbconvert.filters import markdown2html_mistune

from slopecast.reporting.latex import as_latex
from slopecast.reporting.tables import as_csv, as_markdown

LABELS = ["=cmd()", "<script>x</script>", "a|b", "$1 and $2", "*a* _b_ [c](d)", '白家包 "ZG"']


@pytest.mark.parametrize("label", LABELS)
def test_a_label_reaches_the_page_as_typed(label):
    from bs4 import BeautifulSoup

    page = markdown2html_mistune(as_markdown(pd.DataFrame({"site": [label], "speed": [1.0]})))
    assert [cell.text for cell in BeautifulSoup(page, "html.parser")("td")] == [label, "1.00"]


def test_no_text_in_a_latex_table_is_a_command():
    table = pd.DataFrame({"site": [r"\input{x} 5% & $_", "[a]"], "rmse_mm": [1.0, 22.26]})
    assert as_latex(table).splitlines() == [
        r"\begin{tabular}{lr}",
        r"\toprule",
        r"Site & RMSE (mm) \\",
        r"\midrule",
        r"\textbackslash{}input\{x\} 5\% \& \$\_ & 1.00 \\",
        r"{[}a{]} & 22.3 \\",
        r"\bottomrule",
        r"\end{tabular}",
    ]


def test_no_text_in_a_csv_starts_a_formula():
    table = pd.DataFrame({"@head": ["-1+1", "plain"]}, pd.Index(["=a", "+b"], name="site"))
    rows = list(csv.reader(io.StringIO(as_csv(table))))
    assert rows == [["site", "'@head"], ["'=a", "'-1+1"], ["'+b", "plain"]]
