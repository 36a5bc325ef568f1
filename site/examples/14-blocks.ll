; title: One DAG for each block
; topic: First steps
; look: Move the cursor from block to block. Values cross between DAGs in virtual registers, through CopyToReg and CopyFromReg.
; flags: -mtriple=mipsel
; open: stage=build line=7

define i32 @sum(ptr %array, i32 %count) {
entry:
  %empty = icmp eq i32 %count, 0
  br i1 %empty, label %done, label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %total = phi i32 [ 0, %entry ], [ %more, %loop ]
  %slot = getelementptr i32, ptr %array, i32 %i
  %value = load i32, ptr %slot
  %more = add i32 %total, %value
  %next = add nuw i32 %i, 1
  %again = icmp ne i32 %next, %count
  br i1 %again, label %loop, label %done

done:
  %result = phi i32 [ 0, %entry ], [ %more, %loop ]
  ret i32 %result
}
