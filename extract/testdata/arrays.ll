; ModuleID = 'FIRModule'
source_filename = "FIRModule"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite)
define void @whole_product_(ptr noalias readonly captures(none) %0, ptr noalias readonly captures(none) %1, ptr noalias readonly captures(none) %2, ptr noalias readonly captures(none) %3, ptr noalias readonly captures(none) %4, ptr noalias captures(none) %5) local_unnamed_addr #0 {
  %7 = load i32, ptr %0, align 4, !tbaa !4
  %8 = tail call i32 @llvm.smax.i32(i32 %7, i32 0)
  %9 = zext nneg i32 %8 to i64
  %10 = load i32, ptr %2, align 4, !tbaa !10
  %11 = tail call i32 @llvm.smax.i32(i32 %10, i32 0)
  %12 = zext nneg i32 %11 to i64
  %13 = load i32, ptr %1, align 4, !tbaa !12
  %14 = icmp sgt i32 %13, 0
  br i1 %14, label %.lr.ph14, label %._crit_edge15

.lr.ph14:                                         ; preds = %6
  %15 = sext i32 %7 to i64
  %16 = icmp sgt i32 %7, 0
  %17 = sext i32 %10 to i64
  %18 = icmp sgt i32 %10, 0
  %narrow = add nuw i32 %13, 1
  %19 = zext i32 %narrow to i64
  br label %20

20:                                               ; preds = %.lr.ph14, %._crit_edge12
  %indvars.iv21 = phi i64 [ 1, %.lr.ph14 ], [ %indvars.iv.next22, %._crit_edge12 ]
  br i1 %16, label %.lr.ph11, label %._crit_edge12

.lr.ph11:                                         ; preds = %20
  %21 = add nsw i64 %indvars.iv21, -1
  %22 = mul nuw nsw i64 %21, %9
  %23 = getelementptr double, ptr %5, i64 %22
  %24 = mul nuw nsw i64 %21, %12
  %25 = getelementptr double, ptr %4, i64 %24
  br label %26

26:                                               ; preds = %.lr.ph11, %38
  %indvars.iv17 = phi i64 [ 1, %.lr.ph11 ], [ %indvars.iv.next18, %38 ]
  %27 = add nsw i64 %indvars.iv17, -1
  %28 = getelementptr double, ptr %23, i64 %27
  store double 0.000000e+00, ptr %28, align 8, !tbaa !14
  %invariant.gep = getelementptr double, ptr %3, i64 %27
  br i1 %18, label %.lr.ph, label %38

.lr.ph:                                           ; preds = %26
  %.promoted = load double, ptr %28, align 8, !tbaa !14
  br label %29

29:                                               ; preds = %.lr.ph, %29
  %indvars.iv = phi i64 [ 1, %.lr.ph ], [ %indvars.iv.next, %29 ]
  %30 = phi double [ %.promoted, %.lr.ph ], [ %37, %29 ]
  %31 = add nsw i64 %indvars.iv, -1
  %32 = mul nuw nsw i64 %31, %9
  %gep = getelementptr double, ptr %invariant.gep, i64 %32
  %33 = load double, ptr %gep, align 8, !tbaa !16
  %34 = getelementptr double, ptr %25, i64 %31
  %35 = load double, ptr %34, align 8, !tbaa !18
  %36 = fmul contract double %33, %35
  %37 = fadd contract double %30, %36
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1
  %exitcond.not = icmp eq i64 %indvars.iv, %17
  br i1 %exitcond.not, label %._crit_edge, label %29

._crit_edge:                                      ; preds = %29
  store double %37, ptr %28, align 8, !tbaa !14
  br label %38

38:                                               ; preds = %._crit_edge, %26
  %indvars.iv.next18 = add nuw nsw i64 %indvars.iv17, 1
  %exitcond20.not = icmp eq i64 %indvars.iv17, %15
  br i1 %exitcond20.not, label %._crit_edge12, label %26

._crit_edge12:                                    ; preds = %38, %20
  %indvars.iv.next22 = add nuw nsw i64 %indvars.iv21, 1
  %exitcond24.not = icmp eq i64 %indvars.iv.next22, %19
  br i1 %exitcond24.not, label %._crit_edge15, label %20

._crit_edge15:                                    ; preds = %._crit_edge12, %6
  ret void
}

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite)
define void @whole_leading_(ptr noalias readonly captures(none) %0, ptr noalias readonly captures(none) %1, ptr noalias readonly captures(none) %2, ptr noalias readonly captures(none) %3, ptr noalias readonly captures(none) %4, ptr noalias captures(none) %5, ptr noalias readonly captures(none) %6) local_unnamed_addr #0 {
  %8 = load i32, ptr %2, align 4, !tbaa !20
  %9 = tail call i32 @llvm.smax.i32(i32 %8, i32 0)
  %10 = zext nneg i32 %9 to i64
  %11 = load i32, ptr %4, align 4, !tbaa !26
  %12 = tail call i32 @llvm.smax.i32(i32 %11, i32 0)
  %13 = zext nneg i32 %12 to i64
  %14 = load i32, ptr %6, align 4, !tbaa !28
  %15 = tail call i32 @llvm.smax.i32(i32 %14, i32 0)
  %16 = zext nneg i32 %15 to i64
  %17 = load i32, ptr %0, align 4, !tbaa !30
  %18 = sext i32 %17 to i64
  %19 = icmp sgt i32 %17, 0
  br i1 %19, label %.preheader.lr.ph, label %._crit_edge13

.preheader.lr.ph:                                 ; preds = %7
  %20 = add nuw nsw i64 %18, 1
  br label %.preheader

.preheader:                                       ; preds = %.preheader.lr.ph, %._crit_edge12
  %indvars.iv18 = phi i64 [ 1, %.preheader.lr.ph ], [ %indvars.iv.next19, %._crit_edge12 ]
  %21 = add nsw i64 %indvars.iv18, -1
  %22 = mul nuw nsw i64 %21, %13
  %23 = getelementptr double, ptr %3, i64 %22
  %24 = mul nuw nsw i64 %21, %16
  %25 = getelementptr double, ptr %5, i64 %24
  br label %.lr.ph

.lr.ph:                                           ; preds = %.preheader, %._crit_edge
  %indvars.iv15 = phi i64 [ %20, %.preheader ], [ %indvars.iv.next16, %._crit_edge ]
  %26 = phi i64 [ %18, %.preheader ], [ %40, %._crit_edge ]
  %27 = add nsw i64 %26, -1
  %28 = getelementptr double, ptr %23, i64 %27
  %29 = load double, ptr %28, align 8, !tbaa !32
  %30 = mul nsw i64 %27, %10
  %31 = getelementptr double, ptr %1, i64 %30
  br label %32

32:                                               ; preds = %.lr.ph, %32
  %indvars.iv = phi i64 [ 1, %.lr.ph ], [ %indvars.iv.next, %32 ]
  %33 = add nsw i64 %indvars.iv, -1
  %34 = getelementptr double, ptr %25, i64 %33
  %35 = load double, ptr %34, align 8, !tbaa !34
  %36 = getelementptr double, ptr %31, i64 %33
  %37 = load double, ptr %36, align 8, !tbaa !36
  %38 = fmul contract double %29, %37
  %39 = fadd contract double %35, %38
  store double %39, ptr %34, align 8, !tbaa !34
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1
  %exitcond.not = icmp eq i64 %indvars.iv.next, %indvars.iv15
  br i1 %exitcond.not, label %._crit_edge, label %32

._crit_edge:                                      ; preds = %32
  %40 = add nsw i64 %26, -1
  %41 = icmp sgt i64 %26, 1
  %indvars.iv.next16 = add nsw i64 %indvars.iv15, -1
  br i1 %41, label %.lr.ph, label %._crit_edge12

._crit_edge12:                                    ; preds = %._crit_edge
  %indvars.iv.next19 = add nuw nsw i64 %indvars.iv18, 1
  %exitcond21.not = icmp eq i64 %indvars.iv18, %18
  br i1 %exitcond21.not, label %._crit_edge13, label %.preheader

._crit_edge13:                                    ; preds = %._crit_edge12, %7
  ret void
}

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite)
define void @whole_stencil_(ptr noalias readonly captures(none) %0, ptr noalias readonly captures(none) %1, ptr noalias readonly captures(none) %2, ptr noalias captures(none) %3, ptr noalias captures(none) %4) local_unnamed_addr #0 {
  %6 = load i32, ptr %1, align 4, !tbaa !38
  %7 = tail call i32 @llvm.smax.i32(i32 %6, i32 0)
  %8 = zext nneg i32 %7 to i64
  %9 = load i32, ptr %0, align 4, !tbaa !44
  %10 = icmp sgt i32 %9, 0
  br i1 %10, label %.lr.ph21, label %._crit_edge22

.lr.ph21:                                         ; preds = %5
  %11 = zext nneg i32 %9 to i64
  %12 = load i32, ptr %2, align 4, !tbaa !46
  %13 = sext i32 %12 to i64
  %14 = icmp sgt i32 %12, 2
  %15 = sext i32 %6 to i64
  %16 = icmp sgt i32 %6, 2
  %17 = icmp sgt i32 %12, 2
  %18 = icmp sgt i32 %6, 2
  %19 = shl nuw nsw i64 %8, 3
  %20 = add nuw nsw i64 %19, 8
  %21 = shl nuw nsw i64 %8, 3
  %22 = shl nsw i64 %15, 3
  %23 = add nsw i64 %22, -16
  %24 = add nsw i64 %13, -3
  br label %25

25:                                               ; preds = %.lr.ph21, %._crit_edge19
  %26 = phi i64 [ %11, %.lr.ph21 ], [ %56, %._crit_edge19 ]
  br i1 %14, label %.lr.ph14, label %.preheader

.preheader:                                       ; preds = %._crit_edge, %25
  br i1 %17, label %.lr.ph18, label %._crit_edge19

.lr.ph14:                                         ; preds = %25, %._crit_edge
  %indvars.iv24 = phi i64 [ %indvars.iv.next25, %._crit_edge ], [ 2, %25 ]
  br i1 %16, label %.lr.ph, label %._crit_edge

.lr.ph:                                           ; preds = %.lr.ph14
  %27 = add nsw i64 %indvars.iv24, -1
  %28 = mul nuw nsw i64 %27, %8
  %29 = getelementptr double, ptr %3, i64 %28
  %30 = add nsw i64 %indvars.iv24, -2
  %31 = mul nuw nsw i64 %30, %8
  %32 = getelementptr double, ptr %3, i64 %31
  %33 = mul nuw nsw i64 %indvars.iv24, %8
  %34 = getelementptr double, ptr %3, i64 %33
  br label %35

35:                                               ; preds = %.lr.ph, %35
  %indvars.iv = phi i64 [ 2, %.lr.ph ], [ %indvars.iv.next, %35 ]
  %36 = add nsw i64 %indvars.iv, -1
  %37 = add nuw nsw i64 %36, %28
  %38 = getelementptr double, ptr %3, i64 %37
  %39 = load double, ptr %38, align 8, !tbaa !48
  %40 = getelementptr double, ptr %29, i64 %indvars.iv
  %41 = getelementptr i8, ptr %40, i64 -16
  %42 = load double, ptr %41, align 8, !tbaa !48
  %43 = fadd contract double %39, %42
  %indvars.iv.next = add nuw nsw i64 %indvars.iv, 1
  %44 = load double, ptr %40, align 8, !tbaa !48
  %45 = fadd contract double %43, %44
  %46 = getelementptr double, ptr %32, i64 %36
  %47 = load double, ptr %46, align 8, !tbaa !48
  %48 = fadd contract double %45, %47
  %49 = getelementptr double, ptr %34, i64 %36
  %50 = load double, ptr %49, align 8, !tbaa !48
  %51 = fadd contract double %48, %50
  %52 = fmul contract double %51, 2.000000e-01
  %53 = getelementptr double, ptr %4, i64 %37
  store double %52, ptr %53, align 8, !tbaa !50
  %exitcond.not = icmp eq i64 %indvars.iv.next, %15
  br i1 %exitcond.not, label %._crit_edge, label %35

._crit_edge:                                      ; preds = %35, %.lr.ph14
  %indvars.iv.next25 = add nuw nsw i64 %indvars.iv24, 1
  %exitcond27.not = icmp eq i64 %indvars.iv.next25, %13
  br i1 %exitcond27.not, label %.preheader, label %.lr.ph14

.lr.ph18:                                         ; preds = %.preheader, %._crit_edge17
  %indvar = phi i64 [ %indvar.next, %._crit_edge17 ], [ 0, %.preheader ]
  br i1 %18, label %.lr.ph16, label %._crit_edge17

.lr.ph16:                                         ; preds = %.lr.ph18
  %54 = mul i64 %21, %indvar
  %55 = add i64 %20, %54
  %scevgep28 = getelementptr i8, ptr %4, i64 %55
  %scevgep = getelementptr i8, ptr %3, i64 %55
  tail call void @llvm.memcpy.p0.p0.i64(ptr align 8 %scevgep, ptr align 8 %scevgep28, i64 %23, i1 false), !tbaa !52
  br label %._crit_edge17

._crit_edge17:                                    ; preds = %.lr.ph16, %.lr.ph18
  %indvar.next = add nuw nsw i64 %indvar, 1
  %exitcond32.not = icmp eq i64 %indvar, %24
  br i1 %exitcond32.not, label %._crit_edge19, label %.lr.ph18

._crit_edge19:                                    ; preds = %._crit_edge17, %.preheader
  %56 = add nsw i64 %26, -1
  %57 = icmp sgt i64 %26, 1
  br i1 %57, label %25, label %._crit_edge22

._crit_edge22:                                    ; preds = %._crit_edge19, %5
  ret void
}

; Function Attrs: nofree norecurse nosync nounwind memory(argmem: readwrite)
define void @whole_sections_(ptr noalias readonly captures(none) %0, ptr noalias readonly captures(none) %1, ptr noalias writeonly captures(none) %2) local_unnamed_addr #0 {
  %4 = load i32, ptr %0, align 4, !tbaa !53
  %5 = add i32 %4, 1
  %6 = tail call i32 @llvm.smax.i32(i32 %5, i32 -1)
  %7 = sext i32 %6 to i64
  %8 = add nsw i64 %7, 1
  %9 = tail call i32 @llvm.smax.i32(i32 %4, i32 0)
  %10 = zext nneg i32 %9 to i64
  %.not3 = icmp slt i32 %4, 1
  br i1 %.not3, label %._crit_edge2, label %.preheader

.preheader:                                       ; preds = %3, %._crit_edge
  %11 = phi i64 [ %43, %._crit_edge ], [ %10, %3 ]
  %12 = phi i64 [ %42, %._crit_edge ], [ 1, %3 ]
  %13 = add nsw i64 %12, -1
  %14 = mul nsw i64 %12, %8
  %15 = getelementptr double, ptr %1, i64 %14
  %16 = mul nuw nsw i64 %13, %8
  %17 = getelementptr double, ptr %1, i64 %16
  %18 = add nuw nsw i64 %12, 1
  %19 = mul nsw i64 %18, %8
  %20 = getelementptr double, ptr %1, i64 %19
  %21 = mul nuw nsw i64 %13, %10
  %22 = getelementptr double, ptr %2, i64 %21
  br label %23

23:                                               ; preds = %.preheader, %23
  %24 = phi i64 [ %10, %.preheader ], [ %41, %23 ]
  %25 = phi i64 [ 1, %.preheader ], [ %40, %23 ]
  %26 = add nsw i64 %25, -1
  %27 = getelementptr double, ptr %15, i64 %26
  %28 = getelementptr double, ptr %15, i64 %25
  %29 = getelementptr i8, ptr %28, i64 8
  %30 = load double, ptr %27, align 8, !tbaa !59
  %31 = load double, ptr %29, align 8, !tbaa !59
  %32 = fadd contract double %30, %31
  %33 = getelementptr double, ptr %17, i64 %25
  %34 = load double, ptr %33, align 8, !tbaa !59
  %35 = fadd contract double %32, %34
  %36 = getelementptr double, ptr %20, i64 %25
  %37 = load double, ptr %36, align 8, !tbaa !59
  %38 = fadd contract double %35, %37
  %39 = getelementptr double, ptr %22, i64 %26
  store double %38, ptr %39, align 8, !tbaa !61
  %40 = add nuw nsw i64 %25, 1
  %41 = add nsw i64 %24, -1
  %.not = icmp eq i64 %41, 0
  br i1 %.not, label %._crit_edge, label %23

._crit_edge:                                      ; preds = %23
  %42 = add nuw nsw i64 %12, 1
  %43 = add nsw i64 %11, -1
  %44 = icmp sgt i64 %11, 1
  br i1 %44, label %.preheader, label %._crit_edge2

._crit_edge2:                                     ; preds = %._crit_edge, %3
  ret void
}

; Function Attrs: nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none)
declare i32 @llvm.smax.i32(i32, i32) #1

; Function Attrs: nocallback nofree nounwind willreturn memory(argmem: readwrite)
declare void @llvm.memcpy.p0.p0.i64(ptr noalias writeonly captures(none), ptr noalias readonly captures(none), i64, i1 immarg) #2

attributes #0 = { nofree norecurse nosync nounwind memory(argmem: readwrite) "target-cpu"="x86-64" }
attributes #1 = { nocallback nocreateundeforpoison nofree nosync nounwind speculatable willreturn memory(none) }
attributes #2 = { nocallback nofree nounwind willreturn memory(argmem: readwrite) }

!llvm.ident = !{!0}
!llvm.module.flags = !{!1, !2, !3}

!0 = !{!"Debian flang version 22.1.8"}
!1 = !{i32 2, !"Debug Info Version", i32 3}
!2 = !{i32 8, !"PIC Level", i32 2}
!3 = !{i32 7, !"PIE Level", i32 2}
!4 = !{!5, !5, i64 0}
!5 = !{!"dummy arg data/_QFwhole_productEn", !6, i64 0}
!6 = !{!"dummy arg data", !7, i64 0}
!7 = !{!"any data access", !8, i64 0}
!8 = !{!"any access", !9, i64 0}
!9 = !{!"Flang function root _QPwhole_product"}
!10 = !{!11, !11, i64 0}
!11 = !{!"dummy arg data/_QFwhole_productEp", !6, i64 0}
!12 = !{!13, !13, i64 0}
!13 = !{!"dummy arg data/_QFwhole_productEm", !6, i64 0}
!14 = !{!15, !15, i64 0}
!15 = !{!"dummy arg data/_QFwhole_productEc", !6, i64 0}
!16 = !{!17, !17, i64 0}
!17 = !{!"dummy arg data/_QFwhole_productEa", !6, i64 0}
!18 = !{!19, !19, i64 0}
!19 = !{!"dummy arg data/_QFwhole_productEb", !6, i64 0}
!20 = !{!21, !21, i64 0}
!21 = !{!"dummy arg data/_QFwhole_leadingElda", !22, i64 0}
!22 = !{!"dummy arg data", !23, i64 0}
!23 = !{!"any data access", !24, i64 0}
!24 = !{!"any access", !25, i64 0}
!25 = !{!"Flang function root _QPwhole_leading"}
!26 = !{!27, !27, i64 0}
!27 = !{!"dummy arg data/_QFwhole_leadingEldb", !22, i64 0}
!28 = !{!29, !29, i64 0}
!29 = !{!"dummy arg data/_QFwhole_leadingEldc", !22, i64 0}
!30 = !{!31, !31, i64 0}
!31 = !{!"dummy arg data/_QFwhole_leadingEn", !22, i64 0}
!32 = !{!33, !33, i64 0}
!33 = !{!"dummy arg data/_QFwhole_leadingEb", !22, i64 0}
!34 = !{!35, !35, i64 0}
!35 = !{!"dummy arg data/_QFwhole_leadingEc", !22, i64 0}
!36 = !{!37, !37, i64 0}
!37 = !{!"dummy arg data/_QFwhole_leadingEa", !22, i64 0}
!38 = !{!39, !39, i64 0}
!39 = !{!"dummy arg data/_QFwhole_stencilEn", !40, i64 0}
!40 = !{!"dummy arg data", !41, i64 0}
!41 = !{!"any data access", !42, i64 0}
!42 = !{!"any access", !43, i64 0}
!43 = !{!"Flang function root _QPwhole_stencil"}
!44 = !{!45, !45, i64 0}
!45 = !{!"dummy arg data/_QFwhole_stencilEsteps", !40, i64 0}
!46 = !{!47, !47, i64 0}
!47 = !{!"dummy arg data/_QFwhole_stencilEm", !40, i64 0}
!48 = !{!49, !49, i64 0}
!49 = !{!"dummy arg data/_QFwhole_stencilEa", !40, i64 0}
!50 = !{!51, !51, i64 0}
!51 = !{!"dummy arg data/_QFwhole_stencilEb", !40, i64 0}
!52 = !{!40, !40, i64 0}
!53 = !{!54, !54, i64 0}
!54 = !{!"dummy arg data/_QFwhole_sectionsEn", !55, i64 0}
!55 = !{!"dummy arg data", !56, i64 0}
!56 = !{!"any data access", !57, i64 0}
!57 = !{!"any access", !58, i64 0}
!58 = !{!"Flang function root _QPwhole_sections"}
!59 = !{!60, !60, i64 0}
!60 = !{!"dummy arg data/_QFwhole_sectionsEa", !55, i64 0}
!61 = !{!62, !62, i64 0}
!62 = !{!"dummy arg data/_QFwhole_sectionsEb", !55, i64 0}
