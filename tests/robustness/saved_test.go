package robustness_test

import (
	"encoding/binary"
	"strings"
	"testing"
	"unicode/utf16"

	"dagbolt"
)

func TestSavedFormsCompileAlike(t *testing.T) {
	for _, in := range examples(t) {
		clean := compile(t, in.source, in.flags).Assembly
		for form, source := range map[string]string{
			"CRLF":                strings.ReplaceAll(in.source, "\n", "\r\n"),
			"byte order mark":     "\ufeff" + in.source,
			"no final newline":    strings.TrimSpace(in.source),
			"tabs":                strings.ReplaceAll(in.source, "  ", "\t"),
			"no-break spaces":     strings.ReplaceAll(in.source, " ", "\u00a0"),
			"Markdown fence":      "```llvm\n" + in.source + "```",
			"all of them at once": "\ufeff```llvm\r\n" + strings.NewReplacer("\n", "\r\n", "  ", "\u00a0 ").Replace(in.source) + "```\r\n",
		} {
			if result := dagbolt.Compile(source, in.flags); result.Assembly != clean {
				t.Errorf("%s with %s differs: %+v", in.name, form, result.Diagnostics)
			}
		}
	}
}

func TestUnreadableFormsAreNamed(t *testing.T) {
	source := "; a comment\n" + examples(t)[0].source
	for cause, text := range map[string]string{
		"carriage return": strings.ReplaceAll(source, "\n", "\r"),
		"colour code":     strings.ReplaceAll(source, "define", "\x1b[1mdefine\x1b[0m"),
	} {
		if result := dagbolt.Compile(text, ""); result.OK || !strings.Contains(result.Diagnostics[0].Message, cause) {
			t.Errorf("%s: %+v", cause, result.Diagnostics)
		}
	}
}

func TestUTF16IsNamed(t *testing.T) {
	for _, order := range []binary.ByteOrder{binary.LittleEndian, binary.BigEndian} {
		for _, mark := range []string{"", "\ufeff"} {
			text, err := binary.Append(nil, order, utf16.Encode([]rune(mark+examples(t)[0].source)))
			if err != nil {
				t.Fatal(err)
			}
			if result := dagbolt.Compile(string(text), ""); result.OK || !strings.Contains(result.Diagnostics[0].Message, "UTF-16") {
				t.Errorf("%v, mark %q: %+v", order, mark, result.Diagnostics)
			}
		}
	}
}
