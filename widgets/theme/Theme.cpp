#include "widgets/theme/Theme.h"

#include <QApplication>
#include <QLabel>
#include <QPainter>
#include <QStyle>
#include <QToolTip>

#include "widgets/theme/StyleSheet.h"

namespace coppice {
namespace {

// The cluster colours and the trunk's grey stay apart under simulated protanopia, deuteranopia and tritanopia.
const Theme light{
    .mode = Theme::Mode::Light,
    .panel = QRgb{0xf6f7f9},
    .surface = QRgb{0xffffff},
    .border = QRgb{0xdde1e8},
    .grid = QRgb{0xeef0f4},
    .text = QRgb{0x1b2130},
    .muted = QRgb{0x667085},
    .trunk = QRgb{0xa3a9b8},
    .accent = QRgb{0x2563eb},
    .onAccent = QRgb{0xffffff},
    .selection = QRgb{0xdde7fc},
    .contrast = QRgb{0xee7a2f},
    .match = QRgb{0xffd83d},
    .good = QRgb{0x15733f},
    .warning = QRgb{0xa85a06},
    .danger = QRgb{0xc22c22},
    .clusters = {QRgb{0x3361b3}, QRgb{0xe48337}, QRgb{0x049770}, QRgb{0xa11f76}, QRgb{0x2fc0f0}, QRgb{0xe4be15},
                 QRgb{0x6135c9}, QRgb{0xb62f13}},
};

const Theme dark{
    .mode = Theme::Mode::Dark,
    .panel = QRgb{0x1b1f29},
    .surface = QRgb{0x13161d},
    .border = QRgb{0x303747},
    .grid = QRgb{0x20252f},
    .text = QRgb{0xe6e9f0},
    .muted = QRgb{0x97a0b5},
    .trunk = QRgb{0x69728a},
    .accent = QRgb{0x6ea2ff},
    .onAccent = QRgb{0x0c1424},
    .selection = QRgb{0x263859},
    .contrast = QRgb{0xf5924a},
    .match = QRgb{0xffd83d},
    .good = QRgb{0x5fd394},
    .warning = QRgb{0xf2b552},
    .danger = QRgb{0xff8077},
    .clusters = {QRgb{0x669ae9}, QRgb{0xf48e4a}, QRgb{0x26c397}, QRgb{0xef50ac}, QRgb{0x8fe1ff}, QRgb{0xf1d357},
                 QRgb{0x9676ff}, QRgb{0xe8544c}},
};

const Theme* current = &light;

QColor blend(const QColor& base, const QColor& over, double strength) {
  const auto mix = [strength](int from, int to) { return qRound(from + (to - from) * strength); };
  return {mix(base.red(), over.red()), mix(base.green(), over.green()), mix(base.blue(), over.blue())};
}

QPalette paletteOf(const Theme& colours) {
  QPalette palette(colours.panel, colours.panel);
  for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
    palette.setColor(role, colours.text);
    palette.setColor(QPalette::Disabled, role, colours.trunk);
  }
  palette.setColor(QPalette::Base, colours.surface);
  palette.setColor(QPalette::AlternateBase, colours.panel);
  palette.setColor(QPalette::ToolTipBase, colours.surface);
  palette.setColor(QPalette::PlaceholderText, colours.muted);
  palette.setColor(QPalette::Highlight, colours.accent);
  palette.setColor(QPalette::HighlightedText, colours.onAccent);
  palette.setColor(QPalette::Link, colours.accent);
  palette.setColor(QPalette::LinkVisited, colours.accent);
  palette.setColor(QPalette::Mid, colours.border);
  return palette;
}

}  // namespace

QColor Theme::tint(const QColor& colour, double strength) const {
  return blend(surface, colour, strength);
}

QColor Theme::inkOf(Hue hue) const {
  if (hue == grey) return muted;
  const bool faint = mode == Mode::Light && qGray(clusters[hue].rgb()) > 135;
  return blend(clusters[hue], text, faint ? 0.33 : 0.1);
}

const Theme& theme() {
  return *current;
}

void applyTheme(Theme::Mode mode) {
  current = mode == Theme::Mode::Dark ? &dark : &light;
  if (qApp->styleSheet().isEmpty()) {
    QApplication::setStyle("Fusion");
    // Without a desktop's settings Qt falls back to 9 points, which is small for reading tokens.
    QFont font = QApplication::font();
    font.setPointSizeF(std::max(font.pointSizeF(), 10.0));
    QApplication::setFont(font);
  }
  QApplication::setPalette(paletteOf(*current));
  QToolTip::setPalette(QApplication::palette());
  qApp->setStyleSheet(styleSheetOf(*current));
}

void setRole(QWidget* widget, const char* role) {
  if (widget->property("role").toString() == role) return;
  widget->setProperty("role", role);
  if (qstrcmp(role, "surface") == 0) widget->setAttribute(Qt::WA_StyledBackground);
  if (!widget->testAttribute(Qt::WA_WState_Polished)) return;
  widget->style()->unpolish(widget);
  widget->style()->polish(widget);
  widget->update();
}

QLabel* plainLabel(const QString& text, const char* role, QWidget* parent) {
  auto* label = new QLabel(parent);
  label->setTextFormat(Qt::PlainText);
  label->setText(text);
  setRole(label, role);
  return label;
}

void paintMatchMark(QPainter& painter, const QPointF& centre) {
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(QPen(theme().mode == Theme::Mode::Light ? theme().text : theme().surface, 1.2));
  painter.setBrush(theme().match);
  painter.drawEllipse(centre, 4, 4);
}

QFont smallFont(QFont font) {
  font.setPointSizeF(QFontInfo(font).pointSizeF() * 0.85);
  return font;
}

}  // namespace coppice
