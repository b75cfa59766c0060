"""What the window's terms mean, for tooltips."""

# By the exact words on a tab, a label, a control or a table's heading.
TERMS = {
    # Every run
    "Speed": "Steps of each chain in a second. At 10 or fewer, each step is explained.",
    "Chains": "How many independent chains run side by side.",
    "Seed": "Where the random numbers begin. The same seed gives the same run.",
    "Burn-in": "Steps at the start of each chain that are left out of every count.",
    "Stop at step": "The run pauses exactly here. Steps are counted from the end of burn-in.",
    "Parameter": "A name from one of your formulas. Type a value beyond the slider's ends to move them.",
    "Distance to exact": (
        "Total variation: the share of the sampled mass that would have to move to match the exact answer."
    ),
    # Chains
    "Matrix": "The transition matrix: the chance of going from the row's state to the column's in one step.",
    "Structure": "Which states can reach each other, their periods, and where the long run is spent.",
    "After n steps": "The exact chance of being in each state after n steps.",
    "Hitting": "The chance of ever reaching some states, and how many steps that takes.",
    "Paths": "The chance of visiting the given states in order.",
    "Balance": "Whether, in the long run, as much flows from each state to another as flows back.",
    "Spectrum": "The matrix's eigenvalues, which set how fast the chain forgets its start.",
    "Rewards": "Expected totals of a cost or a gain that each state gives for a step spent in it.",
    "Metropolis": "Accept or reject proposed moves, to visit states in proportion to their weights.",
    "Show working": "The equations behind an answer, with this chain's numbers in them.",
    "Visits so far": "The share of counted steps spent in each state. 95% of runs would be in the band.",
    "Where walkers are now": "The share of the walkers in each state at this step, and the exact chance.",
    "Shares against n": "The exact chance of being in each state, step by step from the start.",
    "Running shares": "Each state's share of the visits as the run goes on. Dashes mark its limit.",
    "Path": "States in the order in which they are visited.",
    "sum": "The probabilities out of a state must add up to 1.",
    "stationary": "The distribution that one more step leaves unchanged.",
    "n": "The number of steps.",
    "Target": "The states to be reached, with commas between.",
    "Names": "One name for each kind of reward, with commas between. Each gets a column to fill in.",
    "Discount": "How much less a reward is worth for each step that it lies in the future.",
    "Count at half-cycle": "Each step counts the mean of the rewards at its start and at its end.",
    "Absorption": "The chance of ending in each closed class, and the mean number of steps until then.",
    "Expected visits": "The mean number of steps spent in each transient state, from each start.",
    "Mixing": "How far the distribution after n steps is from the stationary one.",
    "accepted": "The chance, or the share of steps, with which a proposed move is taken.",
    # Densities
    "Target density": "The distribution to draw from. It need not be normalised.",
    "What the formula gives": "The density itself, or its natural logarithm, which is safer with tiny ones.",
    "Log likelihood": "The log of the chance of one row of the data, given the variables.",
    "Prior": "What is believed of the variables before the data.",
    "Likelihood": "How well each value of the variables explains the data.",
    "Posterior": "The prior times the likelihood: what is believed after the data. It is what is sampled.",
    "Sampler": "The rule that takes a chain from one draw to the next.",
    "Make a classic mistake": "Break the sampler as people often do, to see what it costs.",
    "Estimate": "The expectation of any formula; that of a test is its chance. Put ; between several.",
    "Trace": "Each chain's draws in order. Chains that mix well overlap in one even band.",
    "Autocorrelation": "How alike draws are that lie this many steps apart. The sooner it is 0, the better.",
    "Summary": "What the draws say about the target, beside the exact values.",
    "Diagnostics": "Checks that need no exact answer, as with a real problem.",
    "Comparison": "How many independent draws each sampler's run is worth.",
    "sampled": "From the counted draws of every chain.",
    "exact": "By numerical integration of the target, with no sampling.",
    "correlation": "From −1 to 1: how closely the two variables follow a straight line.",
    "per s": "Effective draws for each second of computing.",
    "per eval.": "Effective draws for each evaluation of the density.",
    "Proposal width": "The size of a typical proposed move. Too small crawls, and too large is rejected.",
    "First proposal width": "The size of a proposed move, until the sampler has learnt the target's shape.",
    "Interval width": "The length by which the interval round the point grows, until it covers the slice.",
    "Step size": "The length of one move along the gradient. Too large is rejected, or diverges.",
    "Leapfrog steps": "How many small moves make up one path.",
    "Most doublings": "A path stops after doubling this many times, even if it has not turned back.",
    "Spread of the proposal": "How much wider than the target the fixed proposal is.",
    "Greatest stretch": "The most that a move multiplies a walker's distance from another.",
    "Walkers in each chain": "Points that move together, each using another to choose its direction.",
    "Temperatures": "How many ever flatter copies of the target swap draws with each other.",
    "Hottest": "The highest temperature, at which moves to worse places are accepted most freely.",
    # The knapsack
    "Capacity": "The most weight that the sack holds.",
    "Way to move": "The rule for accepting a change to the sack.",
    "Temperature": "A move that loses this much value is accepted with chance 1/e. Hotter explores more.",
    "Coldest": "The temperature that annealing cools to.",
    "Value": "What the sack is worth at each step, and the best so far.",
    "Short of the optimum": "How far the best so far is below the best possible.",
    "Histogram of values": "The share of steps spent at each value of the sack.",
}

# For terms that turn up inside a sentence, by how they begin.
_IN_SENTENCES = {
    "period": "Period: returns to a state come only after multiples of this many steps.",
    "detailed balance": "Detailed balance: in the long run, as much flows each way between any two states.",
    "ergodic": "Ergodic: every state reaches every other, with period 1.",
    "stationary": "Stationary distribution: one that a further step leaves unchanged.",
    "closed class": "Closed class: states that all reach each other, and cannot be left.",
    "transient": "Transient: sooner or later it is left for good.",
    "absorb": "Absorbing: once entered, it is never left.",
    "spectral gap": "Spectral gap: 1 less the size of the second largest eigenvalue. Larger mixes faster.",
    "total variation": "Total variation: the share of one distribution that must move to make the other.",
    "entropy rate": "Entropy rate: how much is unknown, on average, about the next step.",
    "R-hat": "R-hat: the spread of all the chains over the spread within each. Near 1 when they agree.",
    "effective draws": "Effective draws: how many independent draws would be as precise as this run.",
    "accepted": "Accepted: the share of proposed moves that were taken.",
    "diverge": "Divergent: a path whose energy blew up, a sign of too large a step.",
    "greedy": "Greedy: pack items in order of value for their weight, while they fit.",
    "optimum": "Optimum: the most that any choice of items that fits is worth.",
}


def explain(sentence: str) -> str:
    """A line for each term in it."""
    lower = sentence.lower()
    return "\n".join(meaning for term, meaning in _IN_SENTENCES.items() if term.lower() in lower)
