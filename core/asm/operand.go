package asm

import (
	"dagbolt/core/mir"
	"dagbolt/core/view"
)

// Printer prints functions. A worker keeps one and reuses its memory.
type Printer struct {
	Writer
	// Func is the function being printed.
	Func *mir.Func

	symbol string
}

// FunctionName appends the symbol of the function being printed.
func (p *Printer) FunctionName() { p.Text(p.symbol) }

// Operand appends a register, a number, or a symbolic address with its offset and relocation.
func (p *Printer) Operand(o mir.Operand) {
	switch o.Kind {
	case mir.KindReg:
		p.Text(p.Func.Machine.Regs[p.Func.Machine.Sub(o.Reg(), o.Sub)].Asm)
	default:
		p.Int(o.Imm)
	}
}

// Label prints the line that places a label, which may come from Func.NewLabel.
func (p *Printer) Label(label mir.Label) {
	p.Operand(mir.LabelRef(label))
	p.Text(":")
	p.End(view.LineLabel)
}
