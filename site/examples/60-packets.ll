; title: Packets
; topic: Hexagon
; look: Up to four instructions in braces run at once, each in its slot. Click one to learn what kept it out of the packet before.
; flags: -mtriple=hexagon
; open: stage=schedule

define i32 @parallel(ptr %p, ptr %q, i32 %x, i32 %y) {
entry:
  %a = load i32, ptr %p
  %b = load i32, ptr %q
  %c = xor i32 %x, %y
  %d = or i32 %x, 5
  %e = and i32 %a, %c
  %f = sub i32 %b, %d
  %g = mul i32 %e, %f
  ret i32 %g
}
