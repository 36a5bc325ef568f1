package ir

// Opcode says what defines a value. The comments give the meaning of an Inst's Args and Blocks.
type Opcode uint8

// The opcodes.
const (
	// OpNone marks a slot whose instruction is gone.
	OpNone Opcode = iota
	// OpArgument and OpConstant are values that stand in no block.
	OpArgument
	OpConstant

	OpRet         // Args: the result, if any
	OpBr          // Blocks: the target
	OpCondBr      // Args: condition; Blocks: if true, if false
	OpSwitch      // Args: value, then each case's constant; Blocks: default, then each case's target
	OpIndirectBr  // Args: address; Blocks: possible targets
	OpInvoke      // as OpCall; Blocks: normal, unwind
	OpCallBr      // as OpCall; Blocks: fall-through, then the indirect targets
	OpResume      // Args: exception
	OpUnreachable // no operands
	// OpJumpTable is made by switch lowering. Args: an i32 index known to be in range; Blocks: the table's entries.
	OpJumpTable

	OpAdd
	OpSub
	OpMul
	OpUDiv
	OpSDiv
	OpURem
	OpSRem
	OpShl
	OpLShr
	OpAShr
	OpAnd
	OpOr
	OpXor
	OpFAdd
	OpFSub
	OpFMul
	OpFDiv
	OpFRem

	OpTrunc
	OpZExt
	OpSExt
	OpFPTrunc
	OpFPExt
	OpFPToUI
	OpFPToSI
	OpUIToFP
	OpSIToFP
	OpPtrToInt // also stands for ptrtoaddr
	OpIntToPtr
	OpBitCast
	OpAddrSpaceCast

	OpFNeg
	OpFreeze
	OpICmp           // Pred
	OpFCmp           // Pred
	OpSelect         // Args: condition, if true, if false
	OpPhi            // Args[i] comes from Blocks[i]; a predecessor may be listed more than once
	OpExtractElement // Args: vector, index
	OpInsertElement  // Args: vector, element, index
	OpShuffleVector  // Args: two vectors; Indices(): the mask, with -1 for poison
	OpExtractValue   // Args: aggregate; Indices()
	OpInsertValue    // Args: aggregate, member; Indices()
	OpGetElementPtr  // Args: base, indices; Elem: the type indexed
	OpAlloca         // Args: count (always there); Elem, Align
	OpLoad           // Args: address; Align, Ordering
	OpStore          // Args: value, address; Align, Ordering
	OpFence          // Ordering
	OpCmpXchg        // Args: address, expected, new; Align, Ordering, FailureOrdering
	OpAtomicRMW      // Args: address, value; RMW, Align, Ordering
	OpVAArg          // Args: the address of the va_list
	OpLandingPad     // Args: a constant for each clause, an array for a filter and a pointer for a catch; FlagCleanup
	OpCall           // Args: arguments, bundle operands, callee (see CallArgs and Callee); Call, Intrinsic

	// OpcodeCount is the number of opcodes.
	OpcodeCount
)

var opcodeNames = [OpcodeCount]string{
	"none", "argument", "constant", "ret", "br", "br", "switch", "indirectbr", "invoke", "callbr", "resume", "unreachable",
	"jumptable", "add", "sub", "mul", "udiv", "sdiv", "urem", "srem", "shl", "lshr", "ashr", "and", "or", "xor", "fadd", "fsub",
	"fmul", "fdiv", "frem", "trunc", "zext", "sext", "fptrunc", "fpext", "fptoui", "fptosi", "uitofp", "sitofp", "ptrtoint",
	"inttoptr", "bitcast", "addrspacecast", "fneg", "freeze", "icmp", "fcmp", "select", "phi", "extractelement", "insertelement",
	"shufflevector", "extractvalue", "insertvalue", "getelementptr", "alloca", "load", "store", "fence", "cmpxchg", "atomicrmw",
	"va_arg", "landingpad", "call",
}

func (op Opcode) String() string { return opcodeNames[op] }

// OpcodeNamed returns the instruction of a name, such as an intrinsic's Instruction, or OpNone.
func OpcodeNamed(name string) Opcode {
	for op := OpRet; op < OpcodeCount; op++ {
		if opcodeNames[op] == name {
			return op
		}
	}
	return OpNone
}

// IsTerminator reports whether the instruction ends a block.
func (op Opcode) IsTerminator() bool { return op >= OpRet && op <= OpJumpTable }

// IsBinary reports whether the instruction is arithmetic or logic on two operands of its own type.
func (op Opcode) IsBinary() bool { return op >= OpAdd && op <= OpFRem }

// IsCast reports whether the instruction converts its one operand.
func (op Opcode) IsCast() bool { return op >= OpTrunc && op <= OpAddrSpaceCast }

// IsCall reports whether the instruction is a call, invoke or callbr.
func (op Opcode) IsCall() bool { return op == OpCall || op == OpInvoke || op == OpCallBr }

// IsPure reports whether the instruction only computes a value, so that it can go if that is unused.
func (op Opcode) IsPure() bool { return op >= OpAdd && op <= OpGetElementPtr }

// Predicate is the condition of a compare. The bits of a float predicate are: equal 1, greater 2, less 4, unordered 8.
type Predicate uint8

// The predicates, in the order of PredicateNames.
const (
	FloatFalse Predicate = iota
	FloatOEQ
	FloatOGT
	FloatOGE
	FloatOLT
	FloatOLE
	FloatONE
	FloatORD
	FloatUNO
	FloatUEQ
	FloatUGT
	FloatUGE
	FloatULT
	FloatULE
	FloatUNE
	FloatTrue
	IntEQ
	IntNE
	IntUGT
	IntUGE
	IntULT
	IntULE
	IntSGT
	IntSGE
	IntSLT
	IntSLE
)

// PredicateNames spells each predicate.
var PredicateNames = [...]string{
	"false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule", "une", "true",
	"eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle",
}

func (p Predicate) String() string { return PredicateNames[p] }

// IsSigned reports whether the predicate orders signed integers.
func (p Predicate) IsSigned() bool { return p >= IntSGT }

// Inverse returns the predicate that holds exactly when p does not.
func (p Predicate) Inverse() Predicate {
	if p <= FloatTrue {
		return p ^ FloatTrue
	}
	return [...]Predicate{IntNE, IntEQ, IntULE, IntULT, IntUGE, IntUGT, IntSLE, IntSLT, IntSGE, IntSGT}[p-IntEQ]
}

// Swapped returns the predicate that means the same once the operands change places.
func (p Predicate) Swapped() Predicate {
	if p <= FloatTrue {
		return p&FloatUEQ | p&FloatOGT<<1 | p&FloatOLT>>1
	}
	return [...]Predicate{IntEQ, IntNE, IntULT, IntULE, IntUGT, IntUGE, IntSLT, IntSLE, IntSGT, IntSGE}[p-IntEQ]
}

// Ordering is the memory ordering of an atomic operation.
type Ordering uint8

// The orderings, in the order of OrderingNames.
const (
	NotAtomic Ordering = iota
	Unordered
	Monotonic
	Acquire
	Release
	AcquireRelease
	SequentiallyConsistent
)

// OrderingNames spells each ordering.
var OrderingNames = [...]string{"", "unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"}

func (o Ordering) String() string { return OrderingNames[o] }

// Acquires reports whether later accesses must stay after the operation.
func (o Ordering) Acquires() bool { return o == Acquire || o >= AcquireRelease }

// Releases reports whether earlier accesses must stay before the operation.
func (o Ordering) Releases() bool { return o >= Release }

// RMWOp is the operation of an atomicrmw.
type RMWOp uint8

// The operations, in the order of RMWNames.
const (
	RMWXchg RMWOp = iota
	RMWAdd
	RMWSub
	RMWAnd
	RMWNand
	RMWOr
	RMWXor
	RMWMax
	RMWMin
	RMWUMax
	RMWUMin
	RMWUIncWrap
	RMWUDecWrap
	RMWUSubCond
	RMWUSubSat
	RMWFAdd
	RMWFSub
	RMWFMax
	RMWFMin
	RMWFMaximum
	RMWFMinimum
)

// RMWNames spells each operation.
var RMWNames = [...]string{
	"xchg", "add", "sub", "and", "nand", "or", "xor", "max", "min", "umax", "umin", "uinc_wrap", "udec_wrap", "usub_cond",
	"usub_sat", "fadd", "fsub", "fmax", "fmin", "fmaximum", "fminimum",
}

func (op RMWOp) String() string { return RMWNames[op] }

// Flags are the keywords, and the metadata without arguments, that qualify an instruction.
type Flags uint32

// The flags, in the order of FlagNames.
const (
	FlagInBounds Flags = 1 << iota
	FlagNUSW
	FlagNUW
	FlagNSW
	FlagExact
	FlagDisjoint
	FlagNonNeg
	FlagSameSign
	FlagReassoc
	FlagNoNaNs
	FlagNoInfs
	FlagNoSignedZeros
	FlagReciprocal
	FlagContract
	FlagApproximate
	FlagWeak
	FlagVolatile
	FlagInAlloca
	FlagSwiftError
	FlagCleanup
	FlagTail
	FlagMustTail
	FlagNoTail
	// FlagSingleThread stands for syncscope("singlethread").
	FlagSingleThread
	FlagNonTemporal
	FlagInvariant
	FlagUnpredictable

	// FastMath holds the flags that "fast" stands for.
	FastMath = FlagReassoc | FlagNoNaNs | FlagNoInfs | FlagNoSignedZeros | FlagReciprocal | FlagContract | FlagApproximate
)

// FlagNames spells the flags that are keywords, in the order of their bits.
var FlagNames = [...]string{
	"inbounds", "nusw", "nuw", "nsw", "exact", "disjoint", "nneg", "samesign", "reassoc", "nnan", "ninf", "nsz", "arcp",
	"contract", "afn", "weak", "volatile", "inalloca", "swifterror", "cleanup", "tail", "musttail", "notail",
}

// Has reports whether any of the given flags is set.
func (f Flags) Has(wanted Flags) bool { return f&wanted != 0 }
