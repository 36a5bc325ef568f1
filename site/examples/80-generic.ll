; title: Generic machine IR
; topic: GlobalISel
; look: No DAG is built. Follow the four passes from here: translate, legalize, choose register banks, select.
; flags: -mtriple=mipsel -global-isel
; open: view=passes pass=irtranslator

define i32 @element(ptr %array, i32 %i) {
entry:
  %slot = getelementptr i32, ptr %array, i32 %i
  %value = load i32, ptr %slot
  %next = add i32 %value, 1
  ret i32 %next
}
