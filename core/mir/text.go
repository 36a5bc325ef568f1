package mir

import (
	"strconv"
	"strings"

	"dagbolt/core/mach"
)

// RegText spells a register as machine IR does: %5 or $v0.
func (f *Func) RegText(r mach.Reg) string {
	switch {
	case r.IsVirtual():
		return "%" + strconv.Itoa(r.Index())
	case r == mach.NoReg:
		return "$noreg"
	}
	return "$" + strings.ToLower(f.Machine.Regs[r].Name)
}

// OperandText spells an operand as machine IR does, without its flags.
func (f *Func) OperandText(o Operand) string {
	text := f.baseText(o)
	if o.Kind >= KindFrameIndex && o.Kind != KindSubRegIndex {
		text += offsetText(o.Imm)
	}
	if o.Reloc != 0 {
		text = "target-flags(" + f.Machine.Relocs[o.Reloc].Name + ") " + text
	}
	return text
}

func offsetText(offset int64) string {
	switch {
	case offset > 0:
		return " + " + strconv.FormatInt(offset, 10)
	case offset < 0:
		return " - " + strconv.FormatInt(-offset, 10)
	}
	return ""
}

func (f *Func) baseText(o Operand) string {
	index := strconv.Itoa(int(o.Index))
	switch o.Kind {
	case KindReg:
		if o.Sub != 0 {
			return f.RegText(o.Reg()) + "." + f.Machine.SubRegs[o.Sub]
		}
		return f.RegText(o.Reg())
	case KindFPImm:
		return "f" + index + " 0x" + strconv.FormatUint(uint64(o.Imm), 16)
	case KindRegMask:
		return strings.ToLower(f.Machine.Masks[o.Index].Name)
	case KindBlock:
		return "%bb." + index
	case KindFrameIndex:
		return "%stack." + index
	case KindGlobal:
		return "@" + f.symbolText(o.Index)
	case KindExternal:
		return "&" + f.symbolText(o.Index)
	case KindLabel:
		return "<mcsymbol tmp" + index + ">"
	case KindJumpTable:
		return "%jump-table." + index
	case KindConstantPool:
		return "%const." + index
	case KindBlockAddress:
		return "blockaddress(" + f.symbolText(o.Index) + ")"
	case KindTargetIndex:
		return "target-index(" + index + ")"
	case KindSubRegIndex:
		return "%subreg." + f.Machine.SubRegs[o.Imm]
	}
	return strconv.FormatInt(o.Imm, 10)
}

// symbolText quotes a name that could be taken for something else, or would break the line.
func (f *Func) symbolText(symbol uint32) string {
	name := f.Symbols[symbol].Name
	if strings.ContainsFunc(name, func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune(`",<>()\`, r) }) {
		return strconv.Quote(name)
	}
	return name
}

var orderingNames = [...]string{"", "unordered ", "monotonic ", "acquire ", "release ", "acq_rel ", "seq_cst "}

// MemText spells a memory operand as machine IR does: (load (s32) from @x + 4).
func (f *Func) MemText(id MemID) string {
	mem, text, preposition := f.Mem(id), "(", " from "
	for _, word := range [...]struct {
		flag MemFlags
		text string
	}{{MemVolatile, "volatile "}, {MemInvariant, "invariant "}, {MemLoad, "load "}, {MemStore, "store "}} {
		if mem.Is(word.flag) {
			text += word.text
		}
	}
	if text += orderingNames[mem.Ordering]; mem.Size == 0 {
		return text + "unknown-size)"
	}
	if text += "(s" + strconv.FormatInt(8*mem.Size, 10) + ")"; mem.Is(MemStore) {
		preposition = " into "
	}
	if base := f.memBaseText(mem); base != "" && mem.Is(MemVariableOffset) {
		text += preposition + base
	} else if base != "" {
		text += preposition + base + offsetText(mem.Offset)
	}
	if int64(mem.Align) != mem.Size {
		text += ", align " + strconv.Itoa(int(mem.Align))
	}
	return text + ")"
}

func (f *Func) memBaseText(mem *Mem) string {
	switch mem.Base {
	case BaseFrame:
		return "%stack." + strconv.Itoa(int(mem.Object))
	case BaseGlobal:
		return "@" + f.symbolText(mem.Object)
	case BaseArgument, BaseNoAlias:
		return "%arg." + strconv.Itoa(int(mem.Object))
	case BaseOutgoing:
		return "stack"
	case BaseConstant:
		return "constant-pool"
	}
	return ""
}
