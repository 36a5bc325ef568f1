; title: A switch as a jump table
; topic: Machine passes
; look: A dense switch becomes a range check and one indirect jump. Click a block to open its DAG.
; flags: -mtriple=mipsel
; open: view=passes passMode=cfg

declare void @north()
declare void @east()
declare void @south()
declare void @west()

define void @move(i32 %direction) {
entry:
  switch i32 %direction, label %done [
    i32 0, label %up
    i32 1, label %right
    i32 2, label %down
    i32 3, label %left
  ]
up:
  call void @north()
  br label %done
right:
  call void @east()
  br label %done
down:
  call void @south()
  br label %done
left:
  call void @west()
  br label %done
done:
  ret void
}
