#include "widgets/theme/Picture.h"

#include <QBuffer>
#include <QPdfWriter>
#include <QSvgGenerator>

namespace coppice {
namespace {

bool drawSvg(const Picture& picture, QIODevice& out) {
  QSvgGenerator svg;
  svg.setOutputDevice(&out);
  svg.setResolution(picture.dotsPerInch);
  svg.setSize(picture.size);
  svg.setViewBox(QRect({}, picture.size));
  svg.setTitle("Dendrogram");
  svg.setDescription("Drawn by Coppice");
  return picture.draw(svg);
}

bool drawPdf(const Picture& picture, QIODevice& out) {
  QPdfWriter pdf(&out);
  pdf.setCreator("Coppice");
  pdf.setResolution(picture.dotsPerInch);
  pdf.setPageSize(QPageSize(QSizeF(picture.size) / picture.dotsPerInch, QPageSize::Inch, {}, QPageSize::ExactMatch));
  pdf.setPageMargins({});
  return picture.draw(pdf);
}

}  // namespace

QImage Picture::image() const {
  constexpr int density = 2;
  QImage pixels(size * density, QImage::Format_RGB32);
  pixels.setDevicePixelRatio(density);
  return draw(pixels) ? pixels : QImage();
}

bool Picture::write(QIODevice& device, const QString& format) const {
  // Qt's vector writers do not report a failed write, so they write to memory.
  QBuffer bytes;
  bytes.open(QIODevice::WriteOnly);
  const QString kind = format.toLower();
  const bool drawn = (kind == "png" && image().save(&bytes, "PNG")) || (kind == "svg" && drawSvg(*this, bytes)) ||
                     (kind == "pdf" && drawPdf(*this, bytes));
  return drawn && device.write(bytes.data()) == bytes.data().size();
}

}  // namespace coppice
