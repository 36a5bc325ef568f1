; title: A first function
; topic: First steps
; look: Edit the IR and watch the graph and the assembly follow. Point at a line to light up its counterparts; click a node or an instruction to see why it is there.
; flags: -mtriple=mipsel

; Scales one element of an array and adds a bias.
define i32 @scale(ptr %array, i32 %i, i32 %bias) {
entry:
  %slot = getelementptr i32, ptr %array, i32 %i
  %old = load i32, ptr %slot
  %scaled = mul i32 %old, 8
  %new = add i32 %scaled, %bias
  store i32 %new, ptr %slot
  ret i32 %old
}
