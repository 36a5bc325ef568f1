; title: -O2 against -O0
; topic: Machine passes
; look: The same function at two levels, side by side. The buttons above the diff offer other comparisons.
; flags: -mtriple=mipsel
; open: view=compare compareFlags=-O0

define i32 @mix(i32 %x, i32 %y) {
entry:
  %third = udiv i32 %x, 3
  %scaled = mul i32 %y, 9
  %negative = icmp slt i32 %scaled, 0
  br i1 %negative, label %flip, label %done

flip:
  %flipped = sub i32 0, %scaled
  br label %done

done:
  %size = phi i32 [ %scaled, %entry ], [ %flipped, %flip ]
  %sum = add i32 %third, %size
  ret i32 %sum
}
