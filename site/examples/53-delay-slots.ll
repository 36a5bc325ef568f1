; title: Delay slots
; topic: Machine passes
; look: The instruction after a Mips branch always runs. This pass moves useful work there in place of a nop.
; flags: -mtriple=mipsel
; open: view=passes pass=mips-delay-slot-filler

define i32 @length(ptr %text) {
entry:
  br label %loop

loop:
  %count = phi i32 [ 0, %entry ], [ %next, %loop ]
  %place = getelementptr i8, ptr %text, i32 %count
  %byte = load i8, ptr %place
  %next = add i32 %count, 1
  %end = icmp eq i8 %byte, 0
  br i1 %end, label %done, label %loop

done:
  ret i32 %count
}
