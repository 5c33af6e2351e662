# R and the packages that the R tabs, the recorded answers and the benchmarks use.
name: curves-and-trees-r
channels:
  - conda-forge
dependencies:
  - r-base=4.5.3
  - r-caret=7.0_1
  - r-dslabs=0.9.1
  - r-e1071=1.7_17
  - r-gam=1.22_7
  - r-islr2=1.3_2
  - r-jsonlite=2.0.0
  - r-mass=7.3_66
  - r-mgcv=1.9_4
  - r-randomforest=4.7_1.2
  - r-ranger=0.18.0
  - r-rpart=4.1.27
