// Multiplies, factors and solves with Eigen, and prints each result's norm exactly.
#include <cstdio>
#include <eigen3/Eigen/Cholesky>
#include <eigen3/Eigen/Geometry>
#include <eigen3/Eigen/LU>
#include <eigen3/Eigen/QR>
#include <eigen3/Eigen/SparseCore>

using namespace Eigen;

static void show(const char *what, const MatrixXd &m) { std::printf("%s %a\n", what, m.norm()); }

int main() {
  for (int n : {3, 17, 120, 601}) {
    const MatrixXd a = MatrixXd::Random(n, n), b = MatrixXd::Random(n, n);
    const VectorXd x = VectorXd::Random(n);
    const MatrixXd positive = a * a.transpose() + MatrixXd::Identity(n, n);
    show("product", a * b);
    show("lazy product", a.lazyProduct(b));
    show("LU", a.partialPivLu().solve(b));
    show("Cholesky", positive.llt().solve(x));
    show("QR", a.householderQr().solve(x));
    show("arrays", (a.array() * b.transpose().array()).abs().sqrt().matrix());
    show("sums", a.rowwise().sum() + b.colwise().maxCoeff().transpose());

    MatrixXd grid = a, next = a;
    for (int t = 0; t < 50; t++) {
      for (int j = 1; j < n - 1; j++)
        for (int i = 1; i < n - 1; i++)
          next(i, j) = (grid(i - 1, j) + grid(i + 1, j) + grid(i, j - 1) + grid(i, j + 1)) / 4;
      grid.swap(next);
    }
    show("stencil", grid);

    const SparseMatrix<double> sparse = a.sparseView(0.9, 1);
    show("sparse", sparse * b);
  }
  Matrix3d turn = Matrix3d::Identity();
  for (int i = 0; i < 1000; i++)
    turn = AngleAxisd(0.01 * i, Vector3d::Random().normalized()) * turn.inverse();
  show("rotations", turn + Matrix3d::Ones());
}
