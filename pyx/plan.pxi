# A plan: steps on numbered values, with a buffer for each value for as long as it is needed.

cdef enum:
    # So many inputs have a buffer to themselves, where a broadcast one stays from tile to tile.
    UNSHARED_INPUTS = 24


cdef void *allocate(size_t count, size_t size) except NULL:
    cdef void *memory = PyMem_Calloc(count + 1, size)
    if memory == NULL:
        raise MemoryError("no room for a plan")
    return memory


MAX_GENERATED_ARRAYS = c.LW_MAX_GENERATED_ARRAYS


@cython.final
cdef class GeneratedKernel:
    """The address of an lw_generated_fn, which stays valid while `owner` lives."""
    cdef c.lw_generated_fn run
    cdef readonly tuple input_types, output_types
    cdef size_t cost
    cdef object owner

    def __cinit__(self, size_t address, tuple input_types, tuple output_types, size_t cost, owner):
        if len(input_types) + len(output_types) > c.LW_MAX_GENERATED_ARRAYS:
            raise ValueError(f"a kernel takes at most {MAX_GENERATED_ARRAYS} arrays")
        self.run = <c.lw_generated_fn>address
        self.input_types, self.output_types = input_types, output_types
        self.cost, self.owner = cost, owner


cdef int element_size(kernel, int k, int inputs) except -1:
    """Of array k of a step, counting the outputs after the inputs."""
    if isinstance(kernel, GeneratedKernel):
        return (kernel.input_types[k] if k < inputs else kernel.output_types[k - inputs]).size
    cdef const c.lw_kernel *listed = (<Kernel?>kernel).kernel
    return size_of[listed.inputs[k] if k < inputs else listed.outputs[k - inputs]]


@cython.final
cdef class Plan:
    """Plan(inputs, steps, results, constant_count). It holds no arrays, and never changes.

    Values are numbered from 0, the inputs first. An input is `(type, constant)`, where `constant`
    is -1 for an array. A step is `(kernel, inputs, outputs, first_constant, row_forms)`. A result
    is `(type, value)`, and each is another output of a step.
    """

    def __cinit__(self, list inputs, list steps, list results, size_t constant_count):
        self.inputs, self.steps, self.results = inputs, steps, results
        self.constant_count = constant_count
        self.plan.inputs, self.plan.outputs = len(inputs), len(results)
        self.plan.step_count = len(steps)
        cdef Py_ssize_t values = len(inputs), places = 0, value
        for step in steps:
            places += len(<tuple>(<tuple>step)[1]) + len(<tuple>(<tuple>step)[2])
            for value in <tuple>(<tuple>step)[2]:
                values = max(values, value + 1)
        self.ports = <Port *>allocate(len(inputs) + len(results), sizeof(Port))
        self.places = <c.lw_place *>allocate(places, sizeof(c.lw_place))
        self.plan.steps = <c.lw_step *>allocate(len(steps), sizeof(c.lw_step))
        self.plan.buffer_of_operand = <uint32_t *>allocate(
            len(inputs) + len(results), sizeof(uint32_t)
        )
        cdef Lifetime *lifetimes = <Lifetime *>allocate(values, sizeof(Lifetime))
        try:
            self.read_steps(lifetimes)
            self.read_ports(lifetimes)
            self.place_values(lifetimes)
            self.give_operands_buffers()
        finally:
            PyMem_Free(lifetimes)

    def __dealloc__(self):
        PyMem_Free(self.ports)
        PyMem_Free(self.places)
        PyMem_Free(<void *>self.plan.steps)
        PyMem_Free(<void *>self.plan.buffer_of_operand)

    cdef int read_steps(self, Lifetime *lifetimes) except -1:
        """The places name values until `place_values` gives them slots."""
        cdef c.lw_place *place = self.places
        cdef c.lw_step *step = <c.lw_step *>self.plan.steps
        cdef Py_ssize_t index, k, value
        cdef tuple inputs, outputs, row_forms
        for index in range(len(self.inputs)):
            lifetimes[index].last_step = -1
        for index in range(len(self.steps)):
            kernel, inputs, outputs, step.first_constant, row_forms = <tuple>self.steps[index]
            step.arrays = place
            if isinstance(kernel, GeneratedKernel):
                step.generated = (<GeneratedKernel>kernel).run
                self.plan.cost += (<GeneratedKernel>kernel).cost
            else:
                step.kernel = (<Kernel?>kernel).kernel
                self.plan.cost += step.kernel.cost
            step.inputs, step.outputs = len(inputs), len(outputs)
            for k in range(step.inputs):
                value = inputs[k]
                lifetimes[value].last_step = index
                place[k] = c.lw_place(value, element_size(kernel, k, step.inputs))
            place += step.inputs
            for k in range(step.outputs):
                value = outputs[k]
                lifetimes[value] = Lifetime(index, -1)
                place[k] = c.lw_place(value, element_size(kernel, step.inputs + k, step.inputs))
            place += step.outputs
            for k in range(step.inputs + step.outputs):
                self.plan.widest = max(self.plan.widest, step.arrays[k].size)
            # An input that is read twice cannot be both an array and a constant.
            for k in range(len(row_forms) if len(set(inputs)) == len(inputs) else 0):
                kernel, step.row_forms[k].first, step.row_forms[k].count = <tuple>row_forms[k]
                step.row_forms[k].kernel = (<Kernel?>kernel).kernel
            step += 1
        return 0

    cdef int read_ports(self, Lifetime *lifetimes) except -1:
        cdef Py_ssize_t index, value
        cdef Port *port
        for index in range(len(self.inputs)):
            port = &self.ports[index]
            port.type, port.constant = <tuple>self.inputs[index]
            port.size, port.step = size_of[port.type], lifetimes[index].last_step
            lifetimes[index].slot = index
        for index in range(len(self.results)):
            port = &self.ports[len(self.inputs) + index]
            port.type, value = <tuple>self.results[index]
            port.size, port.constant = size_of[port.type], -1
            lifetimes[value].slot = len(self.inputs) + index
        return 0

    cdef int place_values(self, Lifetime *lifetimes) except -1:
        """A result takes the temporary that was freed last, which is the likeliest to be in cache.

        That may be one of its own step's inputs, if their elements are of one size.
        """
        cdef Py_ssize_t operands = self.plan.inputs + self.plan.outputs, index
        cdef const c.lw_step *step
        cdef c.lw_place *place
        cdef Lifetime *value
        cdef int k
        cdef list free = []
        for index in range(len(self.steps)):
            step = &self.plan.steps[index]
            place = <c.lw_place *>step.arrays
            for k in range(step.inputs if step.outputs == 1 else 0):
                if place[k].size == place[step.inputs].size:
                    release(&lifetimes[place[k].slot], index, operands, free)
            for k in range(step.inputs, step.inputs + step.outputs):
                value = &lifetimes[place[k].slot]
                if value.slot >= 0:
                    self.ports[value.slot].step = index
                elif free:
                    value.slot = free.pop()
                else:
                    value.slot = operands + self.plan.temporaries
                    self.plan.temporaries += 1
            for k in range(step.inputs + step.outputs):
                value = &lifetimes[place[k].slot]
                release(value, index, operands, free)
                place[k].slot = value.slot
        return 0

    cdef int give_operands_buffers(self) except -1:
        cdef uint32_t *buffer_of = <uint32_t *>self.plan.buffer_of_operand
        cdef size_t index, slot, first_shared
        cdef const c.lw_step *step
        cdef int k
        cdef list free = []
        self.plan.buffers = self.plan.temporaries
        for slot in range(self.plan.inputs, self.plan.inputs + self.plan.outputs):
            buffer_of[slot] = self.plan.buffers
            self.plan.buffers += 1
        first_shared = self.plan.buffers + UNSHARED_INPUTS
        # The outputs have theirs by now, so for an input 0 means none yet.
        for index in range(self.plan.step_count):
            step = &self.plan.steps[index]
            done = set()
            for k in range(step.inputs):
                slot = step.arrays[k].slot
                if slot >= self.plan.inputs:
                    continue
                if buffer_of[slot] == 0:
                    buffer_of[slot] = free.pop() if free else self.plan.buffers
                    self.plan.buffers = max(self.plan.buffers, <size_t>buffer_of[slot] + 1)
                if buffer_of[slot] >= first_shared and <size_t>self.ports[slot].step == index:
                    done.add(buffer_of[slot])
            free.extend(done)
        return 0


cdef inline int release(Lifetime *value, Py_ssize_t step, Py_ssize_t operands, list free) except -1:
    """Free the value's temporary, if this is the last step that needs it."""
    if value.slot >= operands and value.last_step == step:
        free.append(value.slot)
        value.last_step = -1
    return 0
