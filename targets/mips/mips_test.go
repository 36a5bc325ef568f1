package mips_test

import (
	"strings"
	"testing"

	"dagbolt"
)

const rotate = `define i32 @f(i32 %x, i32 %y) #0 {
  %r = call i32 @llvm.fshr.i32(i32 %x, i32 %x, i32 3)
  %q = udiv i32 %r, %y
  ret i32 %q
}
`

func TestProcessorChoice(t *testing.T) {
	for _, c := range []struct{ flags, attributes, want, unwanted string }{
		{"", "nounwind", "rotr", ".module"},
		{"-mcpu=mips32", "nounwind", "srl", "rotr"},
		{"-mcpu=mips32r6", "nounwind", ".nan\t2008", "mflo"},
		{"-mtriple=mipsisa32r6el-linux-gnu", "nounwind", "divu", "mflo"},
		{"", `"target-cpu"="mips32"`, "srl", "rotr"},
		{"", `"target-features"="+mips32r6"`, "divu", "mflo"},
		{"-mcpu=mips32", `"target-cpu"="mips32r2" "target-features"="+mips32r2"`, "srl", "rotr"},
		{"-mattr=+noabicalls", "nounwind", "rotr", ".abicalls"},
		{"-mattr=+fp64,+nan2008", "nounwind", ".module\tfp=64", "legacy"},
	} {
		result := dagbolt.Compile(rotate+"attributes #0 = { "+c.attributes+" }", "-mtriple=mipsel "+c.flags)
		if !strings.Contains(result.Assembly, c.want) || strings.Contains(result.Assembly, c.unwanted) {
			t.Errorf("%s %s: want %q and no %q in\n%s%+v", c.flags, c.attributes, c.want, c.unwanted, result.Assembly, result.Diagnostics)
		}
	}
}

func TestRefusals(t *testing.T) {
	const msa = "-mattr=+msa,+fp64"
	for _, c := range []struct{ flags, body, want string }{
		{"-mcpu=mips64", "", "mips32r6"},
		{"-target-abi=n64", "", "o32"},
		{"-mattr=+micromips", "", "'micromips' is not supported"},
		{"-mattr=+msa", "", "+fp64"},
		{"-mcpu=mips32 -mattr=+fp64", "", "mips32r2"},
		{"-mattr=+noabicalls -relocation-model=pic", "", "noabicalls"},
		{"-mips-ssection-threshold=70000", "", "number of bytes"},
		{"", "%a = call ptr @llvm.returnaddress(i32 1)\nstore ptr %a, ptr %p", "llvm.returnaddress"},
		{"", "%v = call <4 x i32> @llvm.mips.ldi.w(i32 1)", "needs MSA"},
		{msa, "%v = call <4 x i32> @llvm.mips.ldi.w(i32 512)", "from -512 to 511"},
		{msa, "%v = call <4 x i32> @llvm.mips.fill.w(float 1.0)", "wrong types"},
		{msa, "%v = call <4 x i32> @llvm.mips.ld.w(ptr %p)", "wrong types"},
		{"", `call void asm sideeffect "", "I"(i32 40000)`, "I"},
	} {
		result := dagbolt.Compile("define void @f(ptr %p) {\n"+c.body+"\nret void\n}", "-mtriple=mipsel "+c.flags)
		if result.OK || !strings.Contains(result.Diagnostics[0].Message, c.want) {
			t.Errorf("%s %s: want an error with %q, got %+v", c.flags, c.body, c.want, result.Diagnostics)
		}
	}
}
