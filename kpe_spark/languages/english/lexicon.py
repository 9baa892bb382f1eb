"""This module lists the function words of English."""

from kpe_spark.text.language import Lexicon, word_set

_PREPOSITIONS = word_set("of for in on to with by from at")

# Whether a vague word such as "new" or "approach" belongs in a phrase is for a method to judge, so none is listed.
_STOP_WORDS = word_set("""
    a an the this that these those each every either neither some any no all both few fewer many much more most
    less several such other others another own same
    i me my mine myself we us our ours ourselves you your yours yourself yourselves he him his himself she her hers
    herself it its itself they them their theirs themselves one ones oneself
    who whom whose which what whatever whichever whoever when whenever where wherever why how whether
    anybody anyone anything everybody everyone everything nobody none nothing somebody someone something
    about above across after against along alongside amid among amongst around as before behind below beneath beside
    besides between beyond despite during except inside into onto out outside over per since than through
    throughout toward towards under unlike until unto up upon versus vs via within without off down like
    and or nor but yet so if unless although though because while whilst whereas whereby wherein and/or
    am is are was were be been being have has had having do does did doing done
    can cannot could may might must shall should will would ought wo
    's 'd 'm 're 've 'll n't
    not never also again already almost always often sometimes usually ever even just only quite rather really
    still too very here there now then thus hence therefore however moreover furthermore nevertheless nonetheless
    otherwise instead indeed perhaps maybe thereby therein thereof herein hereby else once yes etc et al
    e.g. i.e. e.g i.e eg ie cf viz respectively namely using according including regarding concerning
""")

_ABBREVIATIONS = word_set("""
    mr mrs ms dr prof sr jr st mt gen gov sen rep lt col sgt capt rev inc ltd co corp dept univ
    fig figs eq eqs eqn sec ref refs vol pp ed eds al cf vs viz approx resp proc conf
    jan feb apr aug sep sept oct nov dec
""")

_FOREIGN_FUNCTION_WORDS = word_set("""
    le les des du une est sont dans pour sur avec qui que au aux ce cette pas ont de la en un
    der das und ist nicht ein eine einer den dem mit von zu auf für sich wird werden sind im auch
    el los las del una por para con es se más como il di che della delle sono gli è nel
    um uma não da dos em são het een van voor zijn niet och att är som på og af er się jest na że ve bir yang
""")

LEXICON = Lexicon(
    stop_words=_PREPOSITIONS | _STOP_WORDS,
    prepositions=_PREPOSITIONS,
    genitive="of",
    possessive="'s",
    conjunction="and",
    subordinators=word_set("that if whether because although though unless while whilst whereas so since than as"),
    also_acronyms=word_set("a am as can eg ie is it us who"),  # IT, WHO, vitamin A
    also_names=word_set("may will"),  # Theresa May
    abbreviations=_ABBREVIATIONS,
    foreign_function_words=_FOREIGN_FUNCTION_WORDS,
)
