; title: Chains order memory
; topic: First steps
; look: Dashed chain edges keep both stores after both loads, while the loads stay free of each other.
; flags: -mtriple=mipsel
; open: stage=build

define void @swap(ptr %p, ptr %q) {
entry:
  %a = load i32, ptr %p
  %b = load i32, ptr %q
  store i32 %b, ptr %p
  store i32 %a, ptr %q
  ret void
}
