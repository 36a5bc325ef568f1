; title: Running the code
; topic: First steps
; look: Press Run to have the simulator execute the assembly, or step through it and watch the registers change.
; flags: -mtriple=mipsel
; open: showRun=true line=10

@.format = private constant [4 x i8] c"%d\0A\00"

declare i32 @printf(ptr, ...)

define i32 @main() {
entry:
  br label %loop

loop:
  %a = phi i32 [ 1, %entry ], [ %b, %loop ]
  %b = phi i32 [ 1, %entry ], [ %next, %loop ]
  call i32 (ptr, ...) @printf(ptr @.format, i32 %a)
  %next = add i32 %a, %b
  %again = icmp ult i32 %b, 50
  br i1 %again, label %loop, label %done

done:
  ret i32 0
}
