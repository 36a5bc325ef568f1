; title: Hexagon HVX
; topic: Vector units
; look: One register holds 32 lanes, and a load can hand its value to its own packet as .cur or .tmp.
; flags: -mtriple=hexagon -mattr=+hvxv67,+hvx-length128b
; open: stage=select

define void @add_vectors(ptr %p, ptr %q) {
entry:
  %a = load <32 x i32>, ptr %p
  %b = load <32 x i32>, ptr %q
  %sum = add <32 x i32> %a, %b
  %larger = icmp sgt <32 x i32> %sum, %a
  %chosen = select <32 x i1> %larger, <32 x i32> %sum, <32 x i32> %a
  store <32 x i32> %chosen, ptr %p
  ret void
}
