; title: A hardware loop
; topic: Hexagon
; look: The compare and the branch give way to loop0 and :endloop0, and the store steps its own pointer with a post-increment.
; flags: -mtriple=hexagon
; open: view=passes pass=hwloops

define void @fill(ptr %array, i32 %count, i32 %value) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %slot = getelementptr inbounds i32, ptr %array, i32 %i
  store i32 %value, ptr %slot
  %next = add nuw nsw i32 %i, 1
  %again = icmp slt i32 %next, %count
  br i1 %again, label %loop, label %done

done:
  ret void
}
