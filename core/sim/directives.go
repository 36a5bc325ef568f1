package sim

import (
	"slices"
	"strings"
)

// maxPadding bounds the bytes that alignment adds to code, since each word of it takes a slot.
const maxPadding = 1 << 20

type sectionKind uint8

// The kinds of section, in the order of their addresses.
const (
	codeSection sectionKind = iota
	constantSection
	threadSection
	dataSection
)

type section struct {
	name        string
	kind        sectionKind
	size, align int64
	address     uint32
}

// inertDirectives say nothing that changes what a program does.
var inertDirectives = []string{
	".hidden", ".protected", ".internal", ".extern", ".type", ".size", ".file", ".loc", ".ident",
	".ent", ".end", ".frame", ".mask", ".fmask", ".reloc", ".insn", ".attribute", ".gnu_attribute", ".addrsig", ".addrsig_sym",
	".falign", ".symver", ".abicalls", ".option",
}

var dataSizes = [...]struct {
	directives []string
	size       uint32
}{
	{[]string{".byte"}, 1},
	{[]string{".2byte", ".half", ".hword", ".short"}, 2},
	{[]string{".4byte", ".word", ".long", ".int"}, 4},
	{[]string{".8byte", ".quad", ".dword"}, 8},
	// Only the unwinder reads these, and the simulator has none.
	{[]string{".uleb128", ".sleb128"}, 1},
}

func (r *reader) directive(name, arguments string) {
	for _, row := range dataSizes {
		if slices.Contains(row.directives, name) {
			r.numbers(arguments, row.size, "")
			return
		}
	}
	switch name {
	case ".gpword":
		r.numbers(arguments, 4, "gp_rel")
	case ".ascii":
		r.strings(arguments, "")
	case ".asciz", ".asciiz", ".string":
		r.strings(arguments, "\x00")
	case ".space", ".zero", ".skip":
		r.space(arguments)
	case ".p2align", ".align":
		r.align(1 << min(uint64(r.constant(&arguments)), 30))
	case ".balign":
		r.align(r.constant(&arguments))
	case ".comm", ".lcomm":
		r.common(arguments, name == ".comm")
	case ".weak", ".globl", ".global", ".local":
		symbol, _ := cutName(arguments)
		r.symbol(symbol).weak, r.symbol(symbol).global = name == ".weak", name != ".local"
	case ".set", ".equ":
		r.set(arguments)
	case ".module", ".nan":
		r.options[arguments] = true
	default:
		if !r.sectionDirective(name, arguments) && !strings.HasPrefix(name, ".cfi_") && !slices.Contains(inertDirectives, name) {
			r.fail("the simulator does not know the directive %s", name)
		}
	}
}

func (r *reader) sectionDirective(name, arguments string) bool {
	next := r.previous
	switch name {
	case ".text", ".data", ".bss", ".sdata", ".sbss":
		next = r.section(name, "")
	case ".pushsection", ".section":
		if name == ".pushsection" {
			r.pushed = append(r.pushed, r.current)
		}
		name, flags, _ := strings.Cut(arguments, ",")
		if strings.HasPrefix(arguments, `"`) {
			name, flags = cutName(arguments)
		}
		flags, _ = cutName(strings.TrimLeft(flags, ", \t"))
		next = r.section(name, flags)
	case ".popsection":
		if last := len(r.pushed) - 1; last >= 0 {
			next, r.pushed = r.pushed[last], r.pushed[:last]
		}
	case ".previous":
	default:
		return false
	}
	r.previous, r.current = r.current, next
	return true
}

// section returns the section with a name and flags, which it makes on first use.
func (r *reader) section(name, flags string) *section {
	kind := dataSection
	switch {
	case strings.Contains(flags, "x") || strings.HasPrefix(name, ".text"):
		kind = codeSection
	case strings.Contains(flags, "T"):
		kind = threadSection
	case flags != "" && !strings.Contains(flags, "w") || strings.HasPrefix(name, ".rodata"):
		kind = constantSection
	}
	key := string('0'+rune(kind)) + name
	if r.byName[key] == nil {
		r.byName[key] = &section{name: name, kind: kind, align: slotSize}
		r.sections = append(r.sections, r.byName[key])
	}
	return r.byName[key]
}

// noSymbols is the scope of an expression whose value is needed before there are addresses.
type noSymbols struct{ *reader }

func (s noSymbols) symbol(name string) int64 {
	s.fail("the simulator needs a number here, not '%s'", name)
	return 0
}

func (s noSymbols) modify(modifier string, _ int64) int64 { return s.symbol(modifier) }

// constant takes a number, and the comma after it, from a list of arguments.
func (r *reader) constant(arguments *string) int64 {
	e := expression{text: *arguments, scope: noSymbols{r}}
	value := e.parse()
	if e.failed || value < 0 || value >= 1<<32 {
		r.fail("'%s' is not a size", *arguments)
	}
	e.take(",")
	*arguments = e.text
	return value
}

func (r *reader) numbers(arguments string, size uint32, modifier string) {
	for e := (expression{text: arguments}); e.text != ""; e.take(",") {
		start := e.text
		if e.parse(); e.failed {
			r.fail("'%s' is not an expression", start)
		}
		r.data = append(r.data, datum{site: r.here(), size: size, expression: start[:len(start)-len(e.text)], modifier: modifier})
		r.current.size += int64(size)
	}
}

func (r *reader) strings(arguments, terminator string) {
	for arguments != "" {
		text, rest, ok := cutString(arguments)
		if !ok {
			r.fail("'%s' is not a string", arguments)
		}
		r.bytes(text + terminator)
		arguments = strings.TrimLeft(rest, ", \t")
	}
}

func (r *reader) bytes(text string) {
	r.data = append(r.data, datum{site: r.here(), bytes: text})
	r.current.size += int64(len(text))
}

func (r *reader) space(arguments string) {
	size := r.constant(&arguments)
	if arguments == "" {
		r.current.size += size
	} else if size <= pageSize {
		r.bytes(strings.Repeat(string([]byte{byte(r.constant(&arguments))}), int(size)))
	} else {
		r.fail("the simulator fills at most %d bytes with a value", pageSize)
	}
}

func (r *reader) align(bytes int64) {
	if bytes&(bytes-1) != 0 || bytes == 0 {
		r.fail("an alignment of %d is not a power of two", bytes)
	}
	r.current.align = max(r.current.align, bytes)
	if r.current.kind == codeSection && bytes > slotSize {
		if r.padding += min(-r.current.size&(bytes-1), pageSize); r.padding > maxPadding {
			r.fail("the code has more than %d bytes of padding", maxPadding)
		}
		r.current.size = alignUp(r.current.size, slotSize)
		for end := alignUp(r.current.size, min(bytes, pageSize)); r.current.size < end; r.current.size += slotSize {
			r.steps = append(r.steps, step{site: r.here(), Slot: Slot{Kind: PaddingSlot}})
		}
		r.packet = nil
	}
	r.current.size = alignUp(r.current.size, bytes)
}

func (r *reader) common(arguments string, global bool) {
	name, arguments := cutName(arguments)
	if r.symbols[name] == nil {
		r.symbol(name).global = global
	}
	arguments = strings.TrimLeft(arguments, ", \t")
	size, align := r.constant(&arguments), int64(8)
	if arguments != "" {
		align = r.constant(&arguments)
	}
	current := r.current
	r.current = r.section(".bss", "")
	r.align(align)
	r.label(name)
	r.current.size += size
	r.current = current
}

func (r *reader) set(arguments string) {
	name, rest := cutName(arguments)
	top := len(r.reorder) - 1
	if value, found := strings.CutPrefix(skipSpace(rest), ","); found {
		r.assign(name, value)
	} else if name == "push" {
		r.reorder = append(r.reorder, r.reorder[top])
	} else if name == "pop" {
		r.reorder = r.reorder[:max(top, 1)]
	} else if name == "reorder" || name == "noreorder" {
		r.reorder[top] = name == "reorder"
	}
}
