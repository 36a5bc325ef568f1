; title: A choice without a branch
; topic: Selecting for Mips
; look: The compare and the select become a set-on-less-than and a conditional move.
; flags: -mtriple=mipsel
; open: stage=select

define i32 @choose(i32 %a, i32 %b, i32 %x, i32 %y) {
entry:
  %less = icmp slt i32 %a, %b
  %chosen = select i1 %less, i32 %x, i32 %y
  ret i32 %chosen
}
