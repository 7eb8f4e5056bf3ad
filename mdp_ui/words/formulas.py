"""The formulas, in LaTeX. style.css maps the three colour names to those of the theme."""


def probability(latex: str) -> str:
    return rf"\textcolor{{teal}}{{{latex}}}"


def reward(latex: str) -> str:
    return rf"\textcolor{{chocolate}}{{{latex}}}"


def value(latex: str) -> str:
    return rf"\textcolor{{royalblue}}{{{latex}}}"


P = probability(r"P(s' \mid s, a)")
R = reward("R(s, a, s')")


def expectation(next_value: str, action: str = "a") -> str:
    chance, paid = (term.replace(" a", f" {action}") for term in (P, R))
    return rf"\sum_{{s'}} {chance}\,\big[{paid} + \gamma\,{value(next_value)}\big]"


V_STAR, V_PI = value("V^*(s)"), value(r"V^\pi(s)")
V_STAR_NEXT = value("V^*(s')")
EXPECTED_REWARD = rf"\text{{expected reward}} = \sum_{{s'}} {P}\,{R}"
RETURN = rf"G = {reward('r_0')} + \gamma\,{reward('r_1')} + \gamma^2\,{reward('r_2')} + \cdots"
RECURSION = rf"G_t = {reward('r_t')} + \gamma\,G_{{t+1}}"
R_MAX = reward(r"R_{\max}")
BOUND = rf"|G| \le {R_MAX} \,/\, (1 - \gamma)"
MEAN_RETURN = V_PI + r" = \mathbb{E}\,[\,G \mid \text{start in } s,\ \text{follow } \pi\,]"
OPTIMALITY = V_STAR + r" = \max_a " + expectation("V^*(s')")
Q_STAR = value("Q^*(s, a)") + " = " + expectation("V^*(s')")
FIXED_POLICY = V_PI + " = " + expectation(r"V^\pi(s')", r"\pi(s)")
POLICY_SWEEP = value("V(s)") + r" \leftarrow " + value(r"Q(s, \pi(s))")
VALUE_SWEEP = value("V_{k+1}(s)") + r" = \max_a " + expectation("V_k(s')")
CHANGE_BOUND = rf"\max_s |{value('V_{k+1}(s)')} - {value('V_k(s)')}| \le {R_MAX}\,\gamma^k"
IMPROVEMENT = r"\pi'(s) = \arg\max_a " + value(r"Q^\pi(s, a)")
Q_UPDATE = (
    rf"{value('Q(s, a)')} \leftarrow {value('Q(s, a)')} + \alpha\,\big[{reward('r')} + \gamma "
    + r"\max_{a'} "
    + value("Q(s', a')")
    + rf" - {value('Q(s, a)')}\big]"
)
FIVE_PARTS = rf"\text{{MDP}} = (S,\ A,\ {probability('P')},\ {reward('R')},\ \gamma)"
POLICY = r"\pi : \text{state} \to \text{action}"
SAMPLING_ERROR = r"\text{error} \approx \sigma / \sqrt{N}"
LOSS = rf"\text{{loss}} = {V_STAR} - {V_PI}"
STAY_THEN_QUIT = r"V_k = (1 - w^k)\,V_\text{stay} + w^k\,V_\text{quit}"
WHEN_TO_STAY = r"\text{stay if } r_\text{stay} > (1 - w)\,r_\text{quit}"
