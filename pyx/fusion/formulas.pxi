# The plans of whole passes: joining them from their nodes' plans, and keeping them.

cdef enum:
    MOST_KEPT_FORMULAS = 512
    RECENT_FORMULAS = 64
    MOST_KEPT_STEPS = 50_000

# Generating code takes about this long, so a formula gets it once it has run for as long.
cdef double seconds_to_generate = 0.01
cdef double SECONDS_TO_GENERATE_A_STEP = 0.025  # as a share of the above


def generate_after(double seconds):
    """Set how long a short formula runs in steps. Returns the old value."""
    global seconds_to_generate
    before, seconds_to_generate = seconds_to_generate, seconds
    return before


@cython.final
cdef class Formula:
    """`steps` is the plan of hand-written kernels, and `plan` the one to run.

    `refusal` says why no code was generated, if that has been tried.
    """
    cdef readonly Plan steps, plan
    cdef readonly Plan lookup  # or None; for many elements it takes the place of `plan`
    cdef readonly int variant
    cdef readonly str refusal
    cdef bytes structure  # what it is found by
    cdef bint is_final
    cdef double seconds

    cpdef generate(self):
        cdef bint is_first
        with critical_section(self):
            is_first, self.is_final = not self.is_final, True
        if is_first:  # other threads go on with the steps meanwhile
            self.plan, self.refusal = hooks.generated(self.steps, self.variant)

    cdef inline bint has_earned_code(self) noexcept:
        cdef double share = 1 + SECONDS_TO_GENERATE_A_STEP * self.steps.plan.step_count
        return self.seconds >= seconds_to_generate * share


cdef dict formulas = {}
cdef list recent_formulas = [None] * RECENT_FORMULAS
cdef size_t kept_steps = 0


def forget_formulas():
    global kept_steps
    with critical_section(formulas):
        formulas.clear()
        recent_formulas[:] = [None] * RECENT_FORMULAS
        kept_steps = 0


cdef Formula keep_formula(bytes key, Plan plan, size_t arrays, int variant):
    global kept_steps
    cdef Formula formula = Formula.__new__(Formula)
    formula.steps = formula.plan = plan
    formula.lookup = lookup_plan(plan, arrays)
    formula.variant, formula.structure = variant, key
    with critical_section(formulas):
        while formulas and (len(formulas) >= MOST_KEPT_FORMULAS or kept_steps > MOST_KEPT_STEPS):
            kept_steps -= (<Formula>formulas.pop(next(iter(formulas)))).steps.plan.step_count
            recent_formulas[:] = [None] * RECENT_FORMULAS
        formulas[key] = formula
        kept_steps += plan.plan.step_count
    return formula


cdef Plan joined(list leaves, list nodes, list outputs, int variant):
    """The leaves are numbered from 0, and then the nodes. Constants follow the nodes' order."""
    cdef Node node
    cdef Plan own
    cdef Py_ssize_t constant_count = 0, next_input, index, value
    cdef list inputs = [((<Node>leaf).type, -1) for leaf in leaves]
    for node in nodes:
        if node.call_plan is not None:
            own = node.call_plan.plan
            for type, index in own.inputs:
                if index >= 0:
                    inputs.append((type, constant_count + index))
            constant_count += own.constant_count

    cdef list value_of = list(range(len(leaves))), steps = [], values
    cdef Py_ssize_t next_constant_input = len(leaves), next_value = len(inputs), first_constant = 0
    cdef dict known = {}  # the outputs of steps without constants, which are not done twice
    cdef Kernel kernel
    cdef tuple read, made
    for node in nodes:
        if node.call_plan is None:
            value_of.append(value_of[(<Node>node.inputs[0]).number])
            continue
        own = node.call_plan.plan
        values = []
        next_input = 0
        for index in range(len(own.inputs)):
            if own.ports[index].constant >= 0:
                values.append(next_constant_input)
                next_constant_input += 1
            else:
                values.append(value_of[(<Node>node.inputs[next_input]).number])
                next_input += 1
        for kernel, read, made, index, row_forms in own.steps:
            read = tuple([values[value] for value in read])
            key = None if kernel.kernel.constants[0] else (<size_t>kernel.kernel, read)
            if key in known:
                made = known[key]
            else:
                made = tuple(range(next_value, next_value + len(made)))
                next_value += len(made)
                steps.append((kernel, read, made, first_constant + index, row_forms))
                if key is not None:
                    known[key] = made
            values += made
        value_of.append(values[(<tuple>own.results[node.result])[1]])
        first_constant += own.constant_count

    cdef list results = []
    cdef set taken = set()
    for node in outputs:
        value = value_of[node.number]
        if value < len(inputs) or value in taken:
            steps.append((copy_kernel(variant, node.type), (value,), (next_value,), 0, ()))
            value = next_value
            next_value += 1
        taken.add(value)
        results.append((node.type, value))
    return Plan(inputs, steps, results, constant_count)
