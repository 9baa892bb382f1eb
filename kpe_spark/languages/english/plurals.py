"""This module handles the plurals that Porter's rules miss, and regular ones where those rules are not wanted."""

import re

import numpy as np

from kpe_spark.kernels.arrays import Array
from kpe_spark.kernels.compiled import kernel

# Left out, as they also have a meaning of their own: bases, data, media, people.
_WHOLE_WORDS = """
    men>man feet>foot geese>goose mice>mouse lice>louse oxen>ox lives>life leaves>leaf halves>half calves>calf
    elves>elf hooves>hoof loaves>loaf axes>axis oases>oasis crises>crisis testes>testis indices>index
    apices>apex codices>codex foci>focus loci>locus radii>radius cacti>cactus tori>torus moduli>modulus villi>villus
    genera>genus ova>ovum septa>septum sera>serum taxa>taxon phyla>phylum quanta>quantum atria>atrium cilia>cilium
    buses>bus gases>gas biases>bias aliases>alias atlases>atlas canvases>canvas irises>iris quizzes>quiz
"""
_ENDINGS = """
    women>woman smen>sman airmen>airman ermen>erman lemen>leman remen>reman icemen>iceman gunmen>gunman
    workmen>workman freshmen>freshman ymen>yman children>child teeth>tooth wives>wife knives>knife wolves>wolf
    shelves>shelf thieves>thief lyses>lysis theses>thesis gnoses>gnosis stases>stasis stenoses>stenosis
    thromboses>thrombosis psychoses>psychosis neuroses>neurosis synopses>synopsis stomoses>stomosis
    mycoses>mycosis zoonoses>zoonosis matrices>matrix vertices>vertex vortices>vortex cortices>cortex
    simplices>simplex helices>helix appendices>appendix criteria>criterion phenomena>phenomenon automata>automaton
    hedra>hedron chondria>chondrion ganglia>ganglion corpora>corpus schemata>schema stomata>stoma nuclei>nucleus
    stimuli>stimulus fungi>fungus bacilli>bacillus cocci>coccus alumni>alumnus alveoli>alveolus calculi>calculus
    syllabi>syllabus thesauri>thesaurus termini>terminus thrombi>thrombus emboli>embolus bronchi>bronchus
    glomeruli>glomerulus bacteria>bacterium spectra>spectrum strata>stratum maxima>maximum minima>minimum
    optima>optimum extrema>extremum equilibria>equilibrium curricula>curriculum momenta>momentum symposia>symposium
    consortia>consortium millennia>millennium flagella>flagellum thelia>thelium mycelia>mycelium
    viruses>virus lenses>lens statuses>status campuses>campus censuses>census fetuses>fetus foetuses>foetus
    sinuses>sinus bonuses>bonus surpluses>surplus apparatuses>apparatus octopuses>octopus
"""
MOST_LETTERS_ADDED = 1

_A, _LETTERS = ord("a"), 26
_WORD_START, _RULE = _LETTERS, _LETTERS + 1


_REGULAR = [
    (re.compile(rf"{ending}(?=[ \0])"), replacement)
    for ending, replacement in ((r"s(?<=\w[^\Ws]s)", ""), (r"e(?<=\w[sxzhoi]e)", ""), (r"y(?<=\w\wy)", "i"))
]


def without_number(joined: str) -> str:
    """Returns words, each ended by a space or a zero, in a form that only a regular plural shares with them."""
    for ending, replacement in _REGULAR:
        joined = ending.sub(replacement, joined)
    return joined


def _trie() -> tuple[Array, Array]:
    """Returns a trie of the plurals spelled backwards, with each node's next by letter and its rule; and each rule's
    singular.
    """
    rules = [(rule, True) for rule in _WHOLE_WORDS.split()] + [(rule, False) for rule in _ENDINGS.split()]
    nodes, singulars = [[0] * (_RULE + 1)], np.zeros((len(rules) + 1, 16), np.int32)
    for number, (rule, whole) in enumerate(rules, 1):
        plural, singular = rule.split(">")
        node = 0
        for step in [ord(letter) - _A for letter in reversed(plural)] + [_WORD_START] * whole:
            if not nodes[node][step]:
                nodes[node][step] = len(nodes)
                nodes.append([0] * (_RULE + 1))
            node = nodes[node][step]
        nodes[node][_RULE] = number
        singulars[number, : len(singular) + 2] = [len(plural), len(singular), *singular.encode()]
    return np.array(nodes, np.int16), singulars


_NODES, _SINGULARS = _trie()


@kernel
def singular(word: Array, length: int) -> int:
    """Changes the lower-case `word[:length]` in place, if it is such a plural, and returns its length."""
    node = 0
    for at in range(length - 1, -2, -1):
        step = np.int64(word[at]) - _A if at >= 0 else _WORD_START
        if at >= 0 and not 0 <= step < _LETTERS:
            break
        node = int(_NODES[node, step])
        if not node:
            break
        rule = _NODES[node, _RULE]
        if rule:
            start = length - _SINGULARS[rule, 0]
            for index in range(_SINGULARS[rule, 1]):
                word[start + index] = _SINGULARS[rule, index + 2]
            return start + _SINGULARS[rule, 1]
    return length
