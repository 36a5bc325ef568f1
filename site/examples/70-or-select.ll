; title: An or of a select
; topic: Hexagon's preprocessing
; look: One arm of the select is zero, so the or moves inside it, where a predicated instruction can do it.
; flags: -mtriple=hexagon
; open: stage=preprocess step=0

define i32 @set_if(i32 %flags, i32 %bits, i32 %a, i32 %b) {
entry:
  %less = icmp slt i32 %a, %b
  %extra = select i1 %less, i32 %bits, i32 0
  %all = or i32 %extra, %flags
  ret i32 %all
}
