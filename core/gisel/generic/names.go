package generic

import "dagbolt/core/vt"

var modes = map[vt.Type]string{vt.I32: "si", vt.I64: "di", vt.F16: "hf", vt.BF16: "bf", vt.F32: "sf", vt.F64: "df", vt.F128: "tf"}

// Mode returns the letters by which libgcc's routines name a type.
func Mode(t vt.Type) string { return modes[t] }

// MathName returns the form of one of C's routines on doubles that takes a float type.
func MathName(name string, t vt.Type) string {
	switch t {
	case vt.F32:
		return name + "f"
	case vt.F128:
		return name + "l"
	}
	return name
}
