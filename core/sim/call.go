package sim

import "dagbolt/core/vt"

// Call is the function that a run is for, with its arguments.
type Call struct {
	Symbol string
	// IsMain makes the result the exit status, and runs the exit handlers afterwards.
	IsMain    bool
	Variadic  bool
	Arguments []Argument
	// Result is vt.None, or an integer or float of at most 128 bits.
	Result vt.Type
}

// Argument is a number, or a pointer to a buffer.
type Argument struct {
	// Type is i32, i64, i128, f32, f64 or f128, and Words its bits, least significant first.
	Type  vt.Type
	Words [2]uint64
	// Buffer, if not nil, is copied to the heap; Start then leaves its address in Words.
	Buffer []byte
	// Pointers lists the offsets in Buffer of words to which its address is to be added.
	Pointers []uint32
}

// frameSize is the room above the stack pointer for a call's arguments, and for its result if that goes through memory.
const frameSize = 4096

// MaxArguments is how many arguments fit in the frame.
const MaxArguments = frameSize/16 - 2

const resultAddress = stackTop - 16

func (m *Machine) allocateArguments() {
	// Buffers are aligned for the widest vector.
	const bufferAlign = 128
	for i := range m.call.Arguments {
		if a := &m.call.Arguments[i]; a.Buffer != nil {
			address := m.allocate(uint32(len(a.Buffer)), bufferAlign)
			m.Write(address, a.Buffer)
			for _, offset := range a.Pointers {
				m.Store32(address+offset, m.Load32(address+offset)+address)
			}
			a.Words[0] = uint64(address)
		}
	}
}

func (m *Machine) enter(call pendingCall) {
	*m.cpu.StackPointer() = stackTop - frameSize
	a := arguments{Machine: m}
	if !call.isSubject {
		a.put(vt.I32, uint64(call.argument))
	} else {
		a.Variadic = m.call.Variadic
		if m.call.Result != vt.None && m.cpu.Result(m.call.Result)[0] == nil {
			a.put(vt.I32, resultAddress)
		}
		for _, argument := range m.call.Arguments {
			if argument.Type.Bits() <= 64 {
				a.put(argument.Type, argument.Words[0])
				continue
			}
			first, second := m.inMemoryOrder(argument.Words)
			a.put(vt.I64, first)
			a.put(vt.I64, second)
		}
	}
	m.cpu.Call(call.address, exitAddress)
}

func (m *Machine) inMemoryOrder(halves [2]uint64) (first, second uint64) {
	if m.bigEndian {
		return halves[1], halves[0]
	}
	return halves[0], halves[1]
}

// finishCall keeps the result of a call that the machine made, and makes the next.
func (m *Machine) finishCall() {
	if m.current.isSubject && m.call.Result != vt.None {
		registers := m.cpu.Result(m.call.Result)
		for i, register := range registers {
			if register != nil {
				m.result[i] = *register
			} else if registers[0] == nil {
				m.result[i] = m.Load32(resultAddress + 4*uint32(i))
			}
		}
		if m.call.IsMain {
			m.ExitCode = int32(m.result[0])
		}
	}
	m.callNext()
}

// Result returns the bits that the function returned, least significant first.
func (m *Machine) Result() [2]uint64 {
	return [2]uint64{uint64(m.result[0]) | uint64(m.result[1])<<32, uint64(m.result[2]) | uint64(m.result[3])<<32}
}

// arguments walks the arguments of a call at its entry.
type arguments struct {
	*Machine
	Cursor
	// list is the next address of a va_list that stands in for the remaining arguments, or 0.
	list uint32
}

func (a *arguments) next(t vt.Type) uint64 {
	if size := uint32(t.Bytes()); a.list != 0 {
		address := (a.list + size - 1) &^ (size - 1)
		a.list = address + size
		return a.Load(address, size)
	}
	low, high := a.cpu.Argument(&a.Cursor, t)
	if t.Bits() <= 32 {
		return uint64(a.get(low))
	}
	return uint64(a.get(low)) | uint64(a.get(high))<<32
}

func (a *arguments) word() uint32 { return uint32(a.next(vt.I32)) }

func (a *arguments) get(p Place) uint32 {
	if p.Register != nil {
		return *p.Register
	}
	return a.Load32(p.Address)
}

func (a *arguments) put(t vt.Type, value uint64) {
	low, high := a.cpu.Argument(&a.Cursor, t)
	a.set(low, uint32(value))
	if t.Bits() > 32 {
		a.set(high, uint32(value>>32))
	}
}

func (a *arguments) set(p Place, value uint32) {
	if p.Register != nil {
		*p.Register = value
	} else {
		a.Store32(p.Address, value)
	}
}

// give sets the result of a built-in routine, which has at most 64 bits.
func (a *arguments) give(t vt.Type, value uint64) {
	registers := a.cpu.Result(t)
	*registers[0] = uint32(value)
	if t.Bits() > 32 {
		*registers[1] = uint32(value >> 32)
	}
}

func (a *arguments) giveWord(value uint32) { a.give(vt.I32, uint64(value)) }

// routine is a function of the C library or of the compiler's run-time library.
type routine func(a *arguments)

func (m *Machine) callRoutine(r routine) {
	const routineWork = 16
	entry := m.PC
	m.arguments = arguments{Machine: m}
	m.work += routineWork
	if r(&m.arguments); m.PC == entry && !m.Done() {
		m.cpu.Return()
	}
}

func findRoutine(name string) routine {
	for _, find := range [...]func(string) routine{
		processRoutine, outputRoutine, heapRoutine, memoryRoutine, stringRoutine, mathRoutine, helperRoutine, atomicRoutine,
	} {
		if r := find(name); r != nil {
			return r
		}
	}
	return nil
}
