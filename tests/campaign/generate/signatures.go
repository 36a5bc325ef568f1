package generate

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// cType is a scalar of C, or a struct of the fields.
type cType struct {
	name   string
	fields []cType
}

var (
	promotedScalars = []cType{{name: "int"}, {name: "unsigned"}, {name: "long long"}, {name: "double"}}
	allScalars      = append([]cType{{name: "signed char"}, {name: "unsigned char"}, {name: "short"}, {name: "_Bool"}, {name: "float"}}, promotedScalars...)
)

func (t cType) literal(r *rand.Rand) string {
	if t.fields == nil {
		return fmt.Sprintf("(%s)%d%s", t.name, r.Int64N(1<<40)-1<<39, map[string]string{"float": ".5", "double": ".25"}[t.name])
	}
	var members []string
	for _, field := range t.fields {
		members = append(members, field.literal(r))
	}
	return "(" + t.name + "){" + strings.Join(members, ", ") + "}"
}

func (t cType) print(value string) string {
	if t.fields == nil {
		return `printf("%llx ", (long long)(` + value + " * 4.0)); "
	}
	statements := ""
	for i, field := range t.fields {
		statements += field.print(fmt.Sprintf("%s.m%d", value, i))
	}
	return statements
}

// Signatures returns two C files: one calls the functions of the other, and both print all that they receive.
func Signatures(seed uint64) (callers, callees string) {
	r, header := rand.New(rand.NewPCG(seed, 2)), "#include <stdio.h>\n"
	var structs []cType
	for i := range 6 {
		t, members := cType{name: fmt.Sprintf("struct s%d", i)}, ""
		for j := range pick(r, 1, 2, 3, 4, 9) {
			t.fields = append(t.fields, pick(r, append(structs[:min(i, 2):min(i, 2)], allScalars...)...))
			members += fmt.Sprintf("%s m%d; ", t.fields[j].name, j)
		}
		structs, header = append(structs, t), header+t.name+" { "+members+"};\n"
	}
	anyOf := func(scalars []cType) cType {
		return pick(r, pick(r, scalars...), pick(r, scalars...), pick(r, structs...))
	}
	for f := range 12 {
		result, named, unnamed := anyOf(allScalars), 1+r.IntN(9), max(r.IntN(12)-7, 0)
		var parameters, arguments []string
		body := ""
		for i := range named + unnamed {
			t, name := anyOf(allScalars), fmt.Sprintf("p%d", i)
			if unnamed > 0 && i >= named-1 {
				t = anyOf(promotedScalars)
			}
			if i == named {
				parameters, body = append(parameters, "..."), body+fmt.Sprintf("va_list rest; va_start(rest, p%d); ", i-1)
			}
			if i < named {
				parameters = append(parameters, t.name+" "+name)
			} else {
				body += fmt.Sprintf("%s %s = va_arg(rest, %[1]s); ", t.name, name)
			}
			arguments, body = append(arguments, t.literal(r)), body+t.print(name)
		}
		signature := fmt.Sprintf("%s f%d(%s)", result.name, f, strings.Join(parameters, ", "))
		header += signature + ";\n"
		callees += signature + " { " + body + "return " + result.literal(r) + "; }\n"
		callers += fmt.Sprintf("{ %s r = f%d(%s); %sputchar('\\n'); }\n", result.name, f, strings.Join(arguments, ", "), result.print("r"))
	}
	return header + "int main(void) {\n" + callers + "}\n", header + callees
}
