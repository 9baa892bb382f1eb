"""English word lists, in lower case."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# These may stand inside an n-gram, as in "support for mobility".
PREPOSITIONS = _words("of for in on to with by from at")
GENITIVE_PREPOSITION = "of"
POSSESSIVE = "'s"

# Tagged as prepositions, but they open a clause.
SUBORDINATORS = _words("that if whether because although though unless while whilst whereas so since than as")

# Function words only. Whether a vague word such as "new" or "approach" belongs in a phrase is for a method to judge.
STOP_WORDS = PREPOSITIONS | _words("""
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

# Adjectives that point to a thing, or judge it, and do not say what kind it is.
VAGUE_ADJECTIVES = _words("""
    new novel recent latest current present previous prior past earlier future next last first second third former
    latter following subsequent further additional existing modern traditional conventional classic original emerging
    different various certain particular specific similar distinct separate respective corresponding related relevant
    given proposed presented obtained developed derived chosen specified required desired resulting resultant called
    so-called known well-known well-established underlying actual entire whole overall typical usual alternative
    main major minor key basic essential important significant considerable substantial remarkable interesting
    good better best great greater larger smaller wider broader excellent poor superior improved satisfactory
    successful useful valuable promising powerful popular widespread efficient effective practical realistic
    simple simpler easy straightforward difficult complicated sophisticated brief detailed extensive comprehensive
    preliminary possible potential available appropriate suitable proper reasonable serious little enough numerous
""")

# Stop words that are names when they stand in capitals among lower-case words: IT, WHO, vitamin A.
ALSO_ACRONYMS = _words("a am as can eg ie is it us who")
# And when they have a capital inside a sentence: Theresa May.
ALSO_NAMES = _words("may will")

# A full stop after these does not end a sentence.
ABBREVIATIONS = _words("""
    mr mrs ms dr prof sr jr st mt gen gov sen rep lt col sgt capt rev inc ltd co corp dept univ
    fig figs eq eqs eqn sec ref refs vol pp ed eds al cf vs viz approx resp proc conf
    jan feb apr aug sep sept oct nov dec
""")

# A hyphen at the end of a line is kept after, or before, one of these; elsewhere it only broke a word.
COMPOUND_HEADS = _words("self well high low long short large small real cross state fine open")
COMPOUND_TAILS = _words("""
    based aware driven oriented specific dependent independent related free level scale term time order dimensional
    known defined induced mediated associated like type grained
""")

# Frequent in other languages that use the Latin alphabet, and rare in English.
FOREIGN_FUNCTION_WORDS = _words("""
    le les des du une est sont dans pour sur avec qui que au aux ce cette pas ont de la en un
    der das und ist nicht ein eine einer den dem mit von zu auf für sich wird werden sind im auch
    el los las del una por para con es se más como il di che della delle sono gli è nel
    um uma não da dos em são het een van voor zijn niet och att är som på og af er się jest na że ve bir yang
""")

# Derivational endings, each with its spellings, in the singular. Stored models know them by place: add only at the end.
SUFFIXES = (
    *("ion", "ics", "ment", "ity|itie", "ness", "ance|ence", "ism", "ure", "ogy|ogie", "er|or", "ist", "ing"),
    *("ed", "al", "ic", "ive", "able|ible", "ous", "ary|ory|arie|orie", "ant|ent", "ful|less"),
)
