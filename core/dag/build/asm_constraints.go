package build

import (
	"strconv"
	"strings"
)

type asmRole uint8

const (
	asmInput asmRole = iota
	asmOutput
	asmClobber
	asmLabel
)

// asmConstraint is one comma-separated item of an inline-assembly constraint string.
type asmConstraint struct {
	role asmRole
	// indirect is set when the operand is a pointer to the value.
	indirect, earlyClobber bool
	// codes are the ways in which the operand may be passed, such as "r", "m" or "{$2}".
	codes []string
	// matches is the index of the output whose place an input shares, or -1.
	matches int
}

// parseConstraints splits a constraint string. Of several alternatives, written with |, the first is taken.
func parseConstraints(text string) []asmConstraint {
	var constraints []asmConstraint
	for item := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' }) {
		item, _, _ = strings.Cut(item, "|")
		constraints = append(constraints, parseConstraint(item))
	}
	return constraints
}

func parseConstraint(text string) asmConstraint {
	c := asmConstraint{matches: -1}
	for text != "" {
		length := 1
		switch first := text[0]; {
		case first == '=':
			c.role = asmOutput
		case first == '~':
			c.role = asmClobber
		case first == '!':
			c.role = asmLabel
		case first == '*':
			c.indirect = true
		case first == '&':
			c.earlyClobber = true
		case first == '%':
		case first >= '0' && first <= '9':
			length = len(text) - len(strings.TrimLeft(text, "0123456789"))
			c.matches, _ = strconv.Atoi(text[:length])
		case first == '^':
			length = min(3, len(text))
			c.codes = append(c.codes, text[1:length])
		case first == 'g':
			c.codes = append(c.codes, "i", "r", "m")
		default:
			if first == '{' {
				length = max(strings.IndexByte(text, '}')+1, 1)
			}
			c.codes = append(c.codes, text[:length])
		}
		text = text[length:]
	}
	return c
}
