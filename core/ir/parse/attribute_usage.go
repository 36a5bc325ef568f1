package parse

import (
	"strings"

	"dagbolt/core/ir"
)

// usage says where an attribute may stand, and what type the value that carries it needs.
type usage uint8

const (
	onFunction usage = 1 << iota
	onParameter
	onResult
	needsPointer
	needsPointers
	needsInteger
	needsFloats
	needsValue

	onValue = onParameter | onResult
)

// attrUsages lists the attributes that are not for functions alone.
var attrUsages = [...]struct {
	usage usage
	words string
}{
	{onValue, "inreg noext range"},
	{onValue | needsValue, "noundef"},
	{onValue | needsInteger, "zeroext signext"},
	{onValue | needsFloats, "nofpclass"},
	{onValue | needsPointer, "noalias nonnull dereferenceable dereferenceable_or_null"},
	{onValue | onFunction, "alignstack"},
	{onValue | needsPointers, "align"},
	{onParameter, "returned immarg swiftself swiftasync"},
	{onParameter | needsInteger, "allocalign"},
	{onParameter | onFunction, "nofree writeonly"},
	{onParameter | onFunction | needsPointer, "readnone readonly preallocated"},
	{onParameter | needsPointer, `byval byref sret inalloca elementtype nest swifterror allocptr captures nocapture
		dead_on_return dead_on_unwind initializes writable`},
}

// requirePlace refuses the attribute at the current token unless it may stand there.
func (l *lexer) requirePlace(place usage) {
	if l.word.usage&place != 0 {
		return
	}
	var places []string
	for bit, name := range [...]string{"a function", "a parameter", "a result"} {
		if l.word.usage&(1<<bit) != 0 {
			places = append(places, name)
		}
	}
	l.fail("the attribute '" + l.text + "' cannot stand here: it describes " + strings.Join(places, " or "))
}

// typedAttr is an attribute that only suits some types. A result's type is read after its attributes.
type typedAttr struct {
	word   string
	offset int
	usage  usage
	// lane is the type that a range states, or nil.
	lane *ir.Type
}

// checkAttrTypes holds the attributes that were just read against the type that carries them.
func (p *parser) checkAttrTypes(t *ir.Type) {
	for _, attr := range p.typedAttrs {
		if wanted := attr.lacks(t); wanted != "" {
			p.failAt(attr.offset, "the attribute '"+attr.word+"' is for "+wanted+", not for "+t.String())
		}
	}
}

// lacks names the types that the attribute suits, or returns "" if this is one.
func (a typedAttr) lacks(t *ir.Type) string {
	switch lane := t.Scalar(); {
	case t.Kind == ir.ForeignKind:
	case a.usage&needsPointer != 0 && t.Kind != ir.PointerKind, a.usage&needsPointers != 0 && lane.Kind != ir.PointerKind:
		return "pointers"
	case a.lane != nil && a.lane != lane:
		return a.lane.String()
	case a.usage&needsInteger != 0 && t.Kind != ir.IntKind:
		return "integers"
	case a.usage&needsFloats != 0 && !holdsFloats(t):
		return "floats"
	case a.usage&needsValue != 0 && t == ir.Void:
		return "values"
	}
	return ""
}

// holdsFloats reports whether a type may carry fast-math flags and nofpclass. What cannot be seen into passes.
func holdsFloats(t *ir.Type) bool {
	for t.Kind == ir.ArrayKind {
		t = t.Elem
	}
	if len(t.Fields) > 0 {
		t = t.Fields[0]
	}
	return t.Scalar().Kind == ir.FloatKind || t.Kind == ir.ForeignKind
}
