; title: Software pipelining
; topic: Hexagon
; look: The load for the next iteration runs beside the work of this one, so the loop needs fewer packets.
; flags: -mtriple=hexagon
; open: view=passes pass=pipeliner

define void @scale(ptr noalias %to, ptr noalias %from, i32 %factor) {
entry:
  br label %loop

loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %source = getelementptr inbounds i32, ptr %from, i32 %i
  %value = load i32, ptr %source
  %product = mul i32 %value, %factor
  %half = ashr i32 %product, 1
  %slot = getelementptr inbounds i32, ptr %to, i32 %i
  store i32 %half, ptr %slot
  %next = add nuw nsw i32 %i, 1
  %again = icmp ne i32 %next, 100
  br i1 %again, label %loop, label %done

done:
  ret void
}
