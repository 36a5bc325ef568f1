; title: Algebra, one rewrite at a time
; topic: Combining
; look: Step through the stage: the constants merge and the multiply becomes a shift. Switch a rule off to see what it saved.
; flags: -mtriple=mipsel
; open: stage=combine1 step=0

define i32 @simplify(i32 %x) {
entry:
  %a = add i32 %x, 3
  %b = add i32 %a, 4
  %c = mul i32 %b, 16
  %d = xor i32 %c, -1
  %e = xor i32 %d, -1
  ret i32 %e
}
