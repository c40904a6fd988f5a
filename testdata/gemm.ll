; ModuleID = 'gemm.c'
source_filename = "gemm.c"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
target triple = "x86_64-pc-linux-gnu"

; Function Attrs: nounwind uwtable
define dso_local void @kernel(i32 noundef %m, i32 noundef %n, i32 noundef %p, double noundef %alpha, double noundef %beta, ptr noundef %C, ptr noundef %A, ptr noundef %B) #0 !dbg !7 {
entry:
  %m.addr = alloca i32, align 4
  %n.addr = alloca i32, align 4
  %p.addr = alloca i32, align 4
  %alpha.addr = alloca double, align 8
  %beta.addr = alloca double, align 8
  %C.addr = alloca ptr, align 8
  %A.addr = alloca ptr, align 8
  %B.addr = alloca ptr, align 8
  %i = alloca i32, align 4
  %cleanup.dest.slot = alloca i32, align 4
  %j = alloca i32, align 4
  %k = alloca i32, align 4
  %j11 = alloca i32, align 4
  store i32 %m, ptr %m.addr, align 4, !tbaa !10
  store i32 %n, ptr %n.addr, align 4, !tbaa !10
  store i32 %p, ptr %p.addr, align 4, !tbaa !10
  store double %alpha, ptr %alpha.addr, align 8, !tbaa !14
  store double %beta, ptr %beta.addr, align 8, !tbaa !14
  store ptr %C, ptr %C.addr, align 8, !tbaa !16
  store ptr %A, ptr %A.addr, align 8, !tbaa !16
  store ptr %B, ptr %B.addr, align 8, !tbaa !16
  %0 = load i32, ptr %m.addr, align 4, !dbg !18, !tbaa !10
  %1 = zext i32 %0 to i64
  %2 = load i32, ptr %n.addr, align 4, !dbg !19, !tbaa !10
  %3 = zext i32 %2 to i64
  %4 = load i32, ptr %m.addr, align 4, !dbg !20, !tbaa !10
  %5 = zext i32 %4 to i64
  %6 = load i32, ptr %p.addr, align 4, !dbg !21, !tbaa !10
  %7 = zext i32 %6 to i64
  %8 = load i32, ptr %p.addr, align 4, !dbg !22, !tbaa !10
  %9 = zext i32 %8 to i64
  %10 = load i32, ptr %n.addr, align 4, !dbg !23, !tbaa !10
  %11 = zext i32 %10 to i64
  call void @llvm.lifetime.start.p0(i64 4, ptr %i) #3, !dbg !24
  store i32 0, ptr %i, align 4, !dbg !25, !tbaa !10
  br label %for.cond, !dbg !24

for.cond:                                         ; preds = %for.inc36, %entry
  %12 = load i32, ptr %i, align 4, !dbg !26, !tbaa !10
  %13 = load i32, ptr %m.addr, align 4, !dbg !27, !tbaa !10
  %cmp = icmp slt i32 %12, %13, !dbg !28
  br i1 %cmp, label %for.body, label %for.cond.cleanup, !dbg !29

for.cond.cleanup:                                 ; preds = %for.cond
  store i32 2, ptr %cleanup.dest.slot, align 4
  call void @llvm.lifetime.end.p0(i64 4, ptr %i) #3, !dbg !29
  br label %for.end38

for.body:                                         ; preds = %for.cond
  call void @llvm.lifetime.start.p0(i64 4, ptr %j) #3, !dbg !30
  store i32 0, ptr %j, align 4, !dbg !31, !tbaa !10
  br label %for.cond1, !dbg !30

for.cond1:                                        ; preds = %for.inc, %for.body
  %14 = load i32, ptr %j, align 4, !dbg !32, !tbaa !10
  %15 = load i32, ptr %n.addr, align 4, !dbg !33, !tbaa !10
  %cmp2 = icmp slt i32 %14, %15, !dbg !34
  br i1 %cmp2, label %for.body4, label %for.cond.cleanup3, !dbg !35

for.cond.cleanup3:                                ; preds = %for.cond1
  store i32 5, ptr %cleanup.dest.slot, align 4
  call void @llvm.lifetime.end.p0(i64 4, ptr %j) #3, !dbg !35
  br label %for.end

for.body4:                                        ; preds = %for.cond1
  %16 = load double, ptr %beta.addr, align 8, !dbg !36, !tbaa !14
  %17 = load ptr, ptr %C.addr, align 8, !dbg !37, !tbaa !16
  %18 = load i32, ptr %i, align 4, !dbg !38, !tbaa !10
  %idxprom = sext i32 %18 to i64, !dbg !37
  %19 = mul nsw i64 %idxprom, %3, !dbg !37
  %arrayidx = getelementptr inbounds double, ptr %17, i64 %19, !dbg !37
  %20 = load i32, ptr %j, align 4, !dbg !39, !tbaa !10
  %idxprom5 = sext i32 %20 to i64, !dbg !37
  %arrayidx6 = getelementptr inbounds double, ptr %arrayidx, i64 %idxprom5, !dbg !37
  %21 = load double, ptr %arrayidx6, align 8, !dbg !40, !tbaa !14
  %mul = fmul double %21, %16, !dbg !40
  store double %mul, ptr %arrayidx6, align 8, !dbg !40, !tbaa !14
  br label %for.inc, !dbg !37

for.inc:                                          ; preds = %for.body4
  %22 = load i32, ptr %j, align 4, !dbg !41, !tbaa !10
  %inc = add nsw i32 %22, 1, !dbg !41
  store i32 %inc, ptr %j, align 4, !dbg !41, !tbaa !10
  br label %for.cond1, !dbg !35, !llvm.loop !42

for.end:                                          ; preds = %for.cond.cleanup3
  call void @llvm.lifetime.start.p0(i64 4, ptr %k) #3, !dbg !44
  store i32 0, ptr %k, align 4, !dbg !45, !tbaa !10
  br label %for.cond7, !dbg !44

for.cond7:                                        ; preds = %for.inc33, %for.end
  %23 = load i32, ptr %k, align 4, !dbg !46, !tbaa !10
  %24 = load i32, ptr %p.addr, align 4, !dbg !47, !tbaa !10
  %cmp8 = icmp slt i32 %23, %24, !dbg !48
  br i1 %cmp8, label %for.body10, label %for.cond.cleanup9, !dbg !49

for.cond.cleanup9:                                ; preds = %for.cond7
  store i32 8, ptr %cleanup.dest.slot, align 4
  call void @llvm.lifetime.end.p0(i64 4, ptr %k) #3, !dbg !49
  br label %for.end35

for.body10:                                       ; preds = %for.cond7
  call void @llvm.lifetime.start.p0(i64 4, ptr %j11) #3, !dbg !50
  store i32 0, ptr %j11, align 4, !dbg !51, !tbaa !10
  br label %for.cond12, !dbg !50

for.cond12:                                       ; preds = %for.inc30, %for.body10
  %25 = load i32, ptr %j11, align 4, !dbg !52, !tbaa !10
  %26 = load i32, ptr %n.addr, align 4, !dbg !53, !tbaa !10
  %cmp13 = icmp slt i32 %25, %26, !dbg !54
  br i1 %cmp13, label %for.body15, label %for.cond.cleanup14, !dbg !55

for.cond.cleanup14:                               ; preds = %for.cond12
  store i32 11, ptr %cleanup.dest.slot, align 4
  call void @llvm.lifetime.end.p0(i64 4, ptr %j11) #3, !dbg !55
  br label %for.end32

for.body15:                                       ; preds = %for.cond12
  %27 = load double, ptr %alpha.addr, align 8, !dbg !56, !tbaa !14
  %28 = load ptr, ptr %A.addr, align 8, !dbg !57, !tbaa !16
  %29 = load i32, ptr %i, align 4, !dbg !58, !tbaa !10
  %idxprom16 = sext i32 %29 to i64, !dbg !57
  %30 = mul nsw i64 %idxprom16, %7, !dbg !57
  %arrayidx17 = getelementptr inbounds double, ptr %28, i64 %30, !dbg !57
  %31 = load i32, ptr %k, align 4, !dbg !59, !tbaa !10
  %idxprom18 = sext i32 %31 to i64, !dbg !57
  %arrayidx19 = getelementptr inbounds double, ptr %arrayidx17, i64 %idxprom18, !dbg !57
  %32 = load double, ptr %arrayidx19, align 8, !dbg !57, !tbaa !14
  %mul20 = fmul double %27, %32, !dbg !60
  %33 = load ptr, ptr %B.addr, align 8, !dbg !61, !tbaa !16
  %34 = load i32, ptr %k, align 4, !dbg !62, !tbaa !10
  %idxprom21 = sext i32 %34 to i64, !dbg !61
  %35 = mul nsw i64 %idxprom21, %11, !dbg !61
  %arrayidx22 = getelementptr inbounds double, ptr %33, i64 %35, !dbg !61
  %36 = load i32, ptr %j11, align 4, !dbg !63, !tbaa !10
  %idxprom23 = sext i32 %36 to i64, !dbg !61
  %arrayidx24 = getelementptr inbounds double, ptr %arrayidx22, i64 %idxprom23, !dbg !61
  %37 = load double, ptr %arrayidx24, align 8, !dbg !61, !tbaa !14
  %38 = load ptr, ptr %C.addr, align 8, !dbg !64, !tbaa !16
  %39 = load i32, ptr %i, align 4, !dbg !65, !tbaa !10
  %idxprom26 = sext i32 %39 to i64, !dbg !64
  %40 = mul nsw i64 %idxprom26, %3, !dbg !64
  %arrayidx27 = getelementptr inbounds double, ptr %38, i64 %40, !dbg !64
  %41 = load i32, ptr %j11, align 4, !dbg !66, !tbaa !10
  %idxprom28 = sext i32 %41 to i64, !dbg !64
  %arrayidx29 = getelementptr inbounds double, ptr %arrayidx27, i64 %idxprom28, !dbg !64
  %42 = load double, ptr %arrayidx29, align 8, !dbg !67, !tbaa !14
  %43 = call double @llvm.fmuladd.f64(double %mul20, double %37, double %42), !dbg !67
  store double %43, ptr %arrayidx29, align 8, !dbg !67, !tbaa !14
  br label %for.inc30, !dbg !64

for.inc30:                                        ; preds = %for.body15
  %44 = load i32, ptr %j11, align 4, !dbg !68, !tbaa !10
  %inc31 = add nsw i32 %44, 1, !dbg !68
  store i32 %inc31, ptr %j11, align 4, !dbg !68, !tbaa !10
  br label %for.cond12, !dbg !55, !llvm.loop !69

for.end32:                                        ; preds = %for.cond.cleanup14
  br label %for.inc33, !dbg !70

for.inc33:                                        ; preds = %for.end32
  %45 = load i32, ptr %k, align 4, !dbg !71, !tbaa !10
  %inc34 = add nsw i32 %45, 1, !dbg !71
  store i32 %inc34, ptr %k, align 4, !dbg !71, !tbaa !10
  br label %for.cond7, !dbg !49, !llvm.loop !72

for.end35:                                        ; preds = %for.cond.cleanup9
  br label %for.inc36, !dbg !73

for.inc36:                                        ; preds = %for.end35
  %46 = load i32, ptr %i, align 4, !dbg !74, !tbaa !10
  %inc37 = add nsw i32 %46, 1, !dbg !74
  store i32 %inc37, ptr %i, align 4, !dbg !74, !tbaa !10
  br label %for.cond, !dbg !29, !llvm.loop !75

for.end38:                                        ; preds = %for.cond.cleanup
  ret void, !dbg !76
}

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.start.p0(i64 immarg, ptr nocapture) #1

; Function Attrs: nocallback nofree nosync nounwind willreturn memory(argmem: readwrite)
declare void @llvm.lifetime.end.p0(i64 immarg, ptr nocapture) #1

; Function Attrs: nocallback nofree nosync nounwind speculatable willreturn memory(none)
declare double @llvm.fmuladd.f64(double, double, double) #2

attributes #0 = { nounwind uwtable "min-legal-vector-width"="0" "no-trapping-math"="true" "stack-protector-buffer-size"="8" "target-cpu"="x86-64-v3" "target-features"="+avx,+avx2,+bmi,+bmi2,+cmov,+crc32,+cx16,+cx8,+f16c,+fma,+fxsr,+lzcnt,+mmx,+movbe,+popcnt,+sahf,+sse,+sse2,+sse3,+sse4.1,+sse4.2,+ssse3,+x87,+xsave" }
attributes #1 = { nocallback nofree nosync nounwind willreturn memory(argmem: readwrite) }
attributes #2 = { nocallback nofree nosync nounwind speculatable willreturn memory(none) }
attributes #3 = { nounwind }

!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2, !3, !4, !5, !6}

!0 = distinct !DICompileUnit(language: DW_LANG_C11, file: !1, isOptimized: true, runtimeVersion: 0, emissionKind: NoDebug, splitDebugInlining: false, nameTableKind: None)
!1 = !DIFile(filename: "gemm.c", directory: ".")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = !{i32 1, !"wchar_size", i32 4}
!4 = !{i32 8, !"PIC Level", i32 2}
!5 = !{i32 7, !"PIE Level", i32 2}
!6 = !{i32 7, !"uwtable", i32 2}
!7 = distinct !DISubprogram(name: "kernel", scope: !1, file: !1, line: 2, type: !8, scopeLine: 3, flags: DIFlagPrototyped, spFlags: DISPFlagDefinition | DISPFlagOptimized, unit: !0)
!8 = !DISubroutineType(types: !9)
!9 = !{}
!10 = !{!11, !11, i64 0}
!11 = !{!"int", !12, i64 0}
!12 = !{!"omnipotent char", !13, i64 0}
!13 = !{!"Simple C/C++ TBAA"}
!14 = !{!15, !15, i64 0}
!15 = !{!"double", !12, i64 0}
!16 = !{!17, !17, i64 0}
!17 = !{!"any pointer", !12, i64 0}
!18 = !DILocation(line: 2, column: 70, scope: !7)
!19 = !DILocation(line: 2, column: 73, scope: !7)
!20 = !DILocation(line: 2, column: 86, scope: !7)
!21 = !DILocation(line: 2, column: 89, scope: !7)
!22 = !DILocation(line: 3, column: 22, scope: !7)
!23 = !DILocation(line: 3, column: 25, scope: !7)
!24 = !DILocation(line: 4, column: 8, scope: !7)
!25 = !DILocation(line: 4, column: 12, scope: !7)
!26 = !DILocation(line: 4, column: 19, scope: !7)
!27 = !DILocation(line: 4, column: 23, scope: !7)
!28 = !DILocation(line: 4, column: 21, scope: !7)
!29 = !DILocation(line: 4, column: 3, scope: !7)
!30 = !DILocation(line: 5, column: 10, scope: !7)
!31 = !DILocation(line: 5, column: 14, scope: !7)
!32 = !DILocation(line: 5, column: 21, scope: !7)
!33 = !DILocation(line: 5, column: 25, scope: !7)
!34 = !DILocation(line: 5, column: 23, scope: !7)
!35 = !DILocation(line: 5, column: 5, scope: !7)
!36 = !DILocation(line: 6, column: 18, scope: !7)
!37 = !DILocation(line: 6, column: 7, scope: !7)
!38 = !DILocation(line: 6, column: 9, scope: !7)
!39 = !DILocation(line: 6, column: 12, scope: !7)
!40 = !DILocation(line: 6, column: 15, scope: !7)
!41 = !DILocation(line: 5, column: 29, scope: !7)
!42 = distinct !{!42, !35, !36, !43}
!43 = !{!"llvm.loop.mustprogress"}
!44 = !DILocation(line: 7, column: 10, scope: !7)
!45 = !DILocation(line: 7, column: 14, scope: !7)
!46 = !DILocation(line: 7, column: 21, scope: !7)
!47 = !DILocation(line: 7, column: 25, scope: !7)
!48 = !DILocation(line: 7, column: 23, scope: !7)
!49 = !DILocation(line: 7, column: 5, scope: !7)
!50 = !DILocation(line: 8, column: 12, scope: !7)
!51 = !DILocation(line: 8, column: 16, scope: !7)
!52 = !DILocation(line: 8, column: 23, scope: !7)
!53 = !DILocation(line: 8, column: 27, scope: !7)
!54 = !DILocation(line: 8, column: 25, scope: !7)
!55 = !DILocation(line: 8, column: 7, scope: !7)
!56 = !DILocation(line: 9, column: 20, scope: !7)
!57 = !DILocation(line: 9, column: 28, scope: !7)
!58 = !DILocation(line: 9, column: 30, scope: !7)
!59 = !DILocation(line: 9, column: 33, scope: !7)
!60 = !DILocation(line: 9, column: 26, scope: !7)
!61 = !DILocation(line: 9, column: 38, scope: !7)
!62 = !DILocation(line: 9, column: 40, scope: !7)
!63 = !DILocation(line: 9, column: 43, scope: !7)
!64 = !DILocation(line: 9, column: 9, scope: !7)
!65 = !DILocation(line: 9, column: 11, scope: !7)
!66 = !DILocation(line: 9, column: 14, scope: !7)
!67 = !DILocation(line: 9, column: 17, scope: !7)
!68 = !DILocation(line: 8, column: 31, scope: !7)
!69 = distinct !{!69, !55, !70, !43}
!70 = !DILocation(line: 9, column: 44, scope: !7)
!71 = !DILocation(line: 7, column: 29, scope: !7)
!72 = distinct !{!72, !49, !70, !43}
!73 = !DILocation(line: 10, column: 3, scope: !7)
!74 = !DILocation(line: 4, column: 27, scope: !7)
!75 = distinct !{!75, !29, !73, !43}
!76 = !DILocation(line: 11, column: 1, scope: !7)
