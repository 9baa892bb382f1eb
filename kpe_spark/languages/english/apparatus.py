"""English citations, labels and publishers' notices have these words."""

from kpe_spark.text.apparatus import TO_THE_LINE_END, TO_THE_STOP
from kpe_spark.text.language import Apparatus, word_set

APPARATUS = Apparatus(
    before_citation=r"e\.g\.|see|cf\.",
    venue=r"[Ii]n:? |Proc|IEEE|ACM|SIAM|Journal|J\. |Tech|Ph\.? ?D|Master|Lecture Notes|Springer|[Vv]ol\b|pp\b|pages",
    name_joiners=r"and|et|al|van|von|der|den|de|del|di|da|la|le|eds?|editors?|Jr",
    numbered_labels=word_set(
        "fig figs figure figures table tables eq eqs eqn equation section sec chapter theorem lemma corollary"
    ),
    notices=(
        rf"Copyright (?:©|\([Cc]\)|(?:19|20)\d\d\b|is held){TO_THE_LINE_END}",
        r"All [Rr]ights [Rr]eserved",
        rf"P(?:ermission to make digital|ublished by Elsevier){TO_THE_STOP}",
        rf"To copy otherwise{TO_THE_STOP}",
        rf"This (?:is an open.access article|article is) (?:distributed |licensed )?under{TO_THE_STOP}",
    ),
    notice_openings=word_set("copyright all permission published to this"),
    licence_line=(
        r"©|copyright (?:is )?held|copyrights for components|all rights reserved|permission to make digital"
        r"|request permissions|creativecommons\.org|distributed under the terms|permits unrestricted use"
        r"|public domain dedication|granted without fee|commercial advantage|acm isbn|acm reference format"
        r"|list of author information|^\W*correspondence:|^\S*doi\.org/\S+\s*$"
    ),
)
