; Every function is spelled as the printer spells it, so parsing and printing changes nothing.
source_filename = "opaque.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

%struct.S = type { i8, double, [3 x i16] }
%"class.a<b>" = type <{ i8, ptr }>
%0 = type { i32 }
%opaque = type opaque

$shared = comdat any

@grid = dso_local global [10 x [20 x double]] zeroinitializer, align 16
@text = private unnamed_addr constant [6 x i8] c"{ ; \22\00", align 1
@own = thread_local global i32 0, align 4
@0 = constant %struct.S { i8 1, double 2.000000e+00, [3 x i16] [i16 1, i16 2, i16 3] }
@other = alias i32, ptr @own

define dso_local double @sum(ptr noundef readonly %0, i32 noundef %1) local_unnamed_addr #0 !dbg !3 {
  %3 = icmp sgt i32 %1, 0
  br i1 %3, label %4, label %13

4:
  %5 = phi i64 [ 0, %2 ], [ %10, %4 ]
  %6 = phi double [ 0.000000e+00, %2 ], [ %9, %4 ]
    #dbg_value(double %6, !6, !DIExpression(), !8)
    #dbg_value(!DIArgList(i64 %5, i32 %1), !6, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus, DW_OP_stack_value), !8)
  %7 = getelementptr inbounds nuw double, ptr %0, i64 %5
  %8 = load double, ptr %7, align 8, !dbg !8, !note !11
  %9 = tail call reassoc nsz double @llvm.fmuladd.f64(double %8, double 0x3FD5555555555555, double %6), !dbg !8
  %10 = add nuw nsw i64 %5, 1
  %11 = zext nneg i32 %1 to i64
  %12 = icmp eq i64 %10, %11
  br i1 %12, label %13, label %4, !llvm.loop !9

13:
  %14 = phi double [ -0.000000e+00, %2 ], [ %9, %4 ]
  ret double %14
}

define linkonce_odr { i64, i1 } @"odd name\01"(ptr byval(%struct.S) align 8 %"a b", <4 x float> %v, ...) comdat($shared) align 2 personality ptr @personality {
entry:
  %slot = alloca %"class.a<b>", align 1
  %many = alloca double, i64 7, align 16
  %field = getelementptr inbounds %struct.S, ptr %"a b", i64 1, i32 2, i64 2
  store volatile double 1.500000e+00, ptr getelementptr inbounds (i8, ptr @grid, i64 4832), align 8
  store x86_fp80 0xK3FFF8000000000000000, ptr %many, align 16
  store i128 -170141183460469231731687303715884105728, ptr %many, align 16
  store i64 sub (i64 ptrtoint (ptr @grid to i64), i64 ptrtoint (ptr @0 to i64)), ptr %many, align 8
  %0 = atomicrmw add ptr %slot, i32 1 seq_cst, align 4
  %1 = atomicrmw add ptr %slot, i32 %0 seq_cst, align 4, !note !11
  fence acquire
  %lane = extractelement <4 x float> %v, i64 1
  %w = insertelement <4 x float> <float 1.000000e+00, float poison, float undef, float 0.000000e+00>, float %lane, i64 0
  %x = shufflevector <4 x float> %w, <4 x float> poison, <2 x i32> <i32 0, i32 3>
  %y = fneg fast <2 x float> %x
  %z = fcmp olt <2 x float> %y, zeroinitializer
  call void @llvm.assume(i1 true) [ "align"(ptr %many, i64 16) ]
  call void asm sideeffect "nop ; {", "r,~{memory}"(i32 %1) #1
  switch i32 %1, label %done [
    i32 0, label %call
    i32 -1, label %call
  ]

call:
  %n = invoke noundef i32 (ptr, ...) @printf(ptr noundef nonnull dereferenceable(1) @text, ptr null) #1
          to label %done unwind label %pad

pad:
  %caught = landingpad { ptr, i32 }
          cleanup
          catch ptr null
  %which = extractvalue { ptr, i32 } %caught, 1
  resume { ptr, i32 } %caught

done:
  %pair = insertvalue { i64, i1 } undef, i1 false, 1
  ret { i64, i1 } %pair
}

declare i32 @printf(ptr noundef, ...)
declare i32 @personality(...)
declare double @llvm.fmuladd.f64(double, double, double)
declare void @llvm.assume(i1 noundef)

attributes #0 = { nofree nounwind memory(argmem: read) "min-legal-vector-width"="0" "target-cpu"="x86-64" }
attributes #1 = { cold }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, emissionKind: FullDebug)
!1 = !DIFile(filename: "a \22b\22.c", directory: "/")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "sum", scope: !1, file: !1, line: 1, type: !4, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!4 = !DISubroutineType(types: !11)
!6 = !DILocalVariable(name: "total", scope: !3, file: !1, line: 2, type: !7)
!7 = !DIBasicType(name: "double", size: 64, encoding: DW_ATE_float)
!8 = !DILocation(line: 4, column: 9, scope: !3)
!9 = distinct !{!9, !12, !10}
!10 = !{!"llvm.loop.unroll.count", i32 4}
!11 = !{}
!12 = !DILocation(line: 3, column: 3, scope: !3)
