package ir

import "strings"

// IsNameByte reports whether a name may hold the byte without quotes.
func IsNameByte(c byte) bool {
	return c|0x20 >= 'a' && c|0x20 <= 'z' || c >= '0' && c <= '9' || c == '.' || c == '_' || c == '-' || c == '$'
}

// QuoteName spells a name as it follows % or @, in quotes if it needs them.
func QuoteName(name string) string {
	for i := range len(name) {
		if !IsNameByte(name[i]) {
			return Quote(name)
		}
	}
	return name
}

// Quote spells a string as IR text does.
func Quote(text string) string {
	const digits = "0123456789ABCDEF"
	var out strings.Builder
	out.WriteByte('"')
	for i := range len(text) {
		if c := text[i]; c < ' ' || c > '~' || c == '"' || c == '\\' {
			out.Write([]byte{'\\', digits[c>>4], digits[c&15]})
		} else {
			out.WriteByte(c)
		}
	}
	out.WriteByte('"')
	return out.String()
}
