"""The notation, with the spellings that other books use."""

import streamlit as st

ENTRIES = (
    ("$s,\\ s'$", "A **state**, and the next one. $S$ is the set of them all.", "$x$"),
    ("$a$", "An **action**. $A(s)$ is the set on offer in $s$.", "$u$; control; decision"),
    (
        "$P(s' \\mid s, a)$",
        "The **transition probability** of landing in $s'$.",
        "$T(s, a, s')$; $p$",
    ),
    ("$R(s, a, s')$", "The **reward** for one move.", "$r$; $R(s)$; minus the cost"),
    (
        "$\\gamma$",
        "The **discount**: what a reward one step later counts for.",
        "$\\beta$; $\\lambda$",
    ),
    ("terminal", "A state with no actions. It is worth 0.", "end state; absorbing state"),
    ("episode", "One run, from the start to a terminal state.", "rollout; trajectory; trial"),
    ("$G$", "The **return**: the discounted sum of an episode's rewards.", "utility; $U$; $u$"),
    ("$\\pi$", "A **policy**: what to do in every state.", "strategy; decision rule; $\\mu$"),
    (
        "$V^\\pi(s)$",
        "The **value**: the mean return from $s$ under $\\pi$.",
        "$v_\\pi$; $U^\\pi$; $J$",
    ),
    (
        "$Q^\\pi(s, a)$",
        "The mean return if you take $a$ first, then follow $\\pi$.",
        "action value; $q_\\pi$",
    ),
    (
        "$V^*,\\ Q^*,\\ \\pi^*$",
        "The same, for a best (**optimal**) policy.",
        "$V_\\text{opt}$; $v_*$; $U$",
    ),
    ("backup", "Working out one state's value from its successors'.", "Bellman update"),
    ("sweep", "One backup of every state.", "round; iteration"),
    ("greedy", "Taking an action with the largest $Q$.", "one-step lookahead"),
    (
        "$\\alpha,\\ \\varepsilon$",
        "The **step size**, and the chance of **exploring**.",
        "learning rate $\\eta$",
    ),
)


@st.dialog("Notation", width="medium")
def notation() -> None:
    rows = "\n".join(f"| {' | '.join(entry)} |" for entry in ENTRIES)
    st.markdown(f"| Here | Meaning | Elsewhere |\n|---|---|---|\n{rows}")
