; title: A new-value store
; topic: Hexagon
; look: The store takes its value from the add in its own packet, as a .new operand. The steps below say what ended each packet.
; flags: -mtriple=hexagon
; open: view=passes pass=hexagon-packetizer

define void @store_sum(ptr %p, ptr %q, i32 %x) {
entry:
  %value = load i32, ptr %q
  %sum = add i32 %value, %x
  store i32 %sum, ptr %p
  ret void
}
