; title: Putting nodes in order
; topic: Selecting for Mips
; look: The number before each node is its place in the block. The scheduler turns the graph into a list.
; flags: -mtriple=mipsel
; open: stage=schedule

define float @dot(ptr %a, ptr %b) {
entry:
  %a0 = load float, ptr %a
  %b0 = load float, ptr %b
  %p0 = fmul float %a0, %b0
  %a.next = getelementptr float, ptr %a, i32 1
  %b.next = getelementptr float, ptr %b, i32 1
  %a1 = load float, ptr %a.next
  %b1 = load float, ptr %b.next
  %p1 = fmul float %a1, %b1
  %sum = fadd float %p0, %p1
  ret float %sum
}
