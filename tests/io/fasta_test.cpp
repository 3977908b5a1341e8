#include "app/io/fasta.h"

#include <zlib.h>

#include "app/os/file.h"
#include "tests/support/files.h"

namespace kernelscope {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class Fasta : public InEmptyFolder {
 protected:
  SequenceFile read(const std::string& text) {
    write_file(at("my file.fa"), text);
    return read_fasta(at("my file.fa"));
  }

  std::string zipped(const std::string& text) {
    gzFile file = gzopen(at("zipped").c_str(), "wb");
    gzwrite(file, text.data(), static_cast<unsigned>(text.size()));
    gzclose(file);
    return read_file(at("zipped"), kMebibyte);
  }
};

TEST_F(Fasta, ReadsTheSameHoweverItWasSaved) {
  const std::string clean = ">chr1 a note\nACGTNRAC\n";
  for (const std::string& text :
       std::vector<std::string>{clean, ">chr1\nACG\nTNR\nAC", ">chr1\r\nACGT\r\n\r\nNRAC\r\n", ">chr1\rACGT\rNRAC\r",
                                "\n\n> chr1\tx\nacgtnrac \n\n", "\xEF\xBB\xBF>chr1\nACGTNRAC",
                                "; old style\n>chr1\n 1 acgt\n 5 nr ac\n", "My DNA, 2024\n>chr1\nACGTNRAC",
                                "DNA\n>chr1\nAC--GTNRAC", zipped(clean), zipped(">chr1\nACGT") + zipped("NRAC\n")}) {
    const Sequence sequence = read(text).records.at(0);
    EXPECT_EQ(sequence.name, "chr1") << text;
    EXPECT_THAT(sequence.bases, ElementsAre(0, 1, 2, 3, 4, 4, 0, 1)) << text;
  }
  EXPECT_THAT(read(clean).remarks, testing::IsEmpty());
  EXPECT_EQ(read("ACGT\n").records.at(0).name, "my_file");
}

TEST_F(Fasta, ReadsEveryRecordAndUAsT) {
  const SequenceFile file = read(">one\nAC\n>empty\n>two\nUuT\n");
  EXPECT_THAT(file.records, ElementsAre(testing::FieldsAre("one", ElementsAre(0, 1)),
                                        testing::FieldsAre("two", ElementsAre(3, 3, 3))));
  EXPECT_THAT(file.remarks, ElementsAre(HasSubstr("no bases skipped: 1")));
  EXPECT_THAT([&] { read(">one\nAC\n>two\nMKLV\n"); }, refuses_with("protein"));
}

TEST_F(Fasta, RefusesByName) {
  const std::string whole = zipped(">a\n" + std::string(5000, 'A'));
  for (const auto& [text, cause] :
       std::vector<std::pair<std::string, std::string>>{{">p\r\nMKV\r\nLAE\r\n", "protein, not DNA: line 3 has 'L'"},
                                                        {">a\nAC?T\n", "line 2 has '?'"},
                                                        {">a\nAC1T\n", "line 2 has '1'"},
                                                        {"Hello, world\n", "is not DNA in FASTA: line 1"},
                                                        {"@read\nACGT\n+\n>>>>\n", "FASTQ"},
                                                        {std::string("\xFF\xFE>\0a\0", 6), "not plain text"},
                                                        {">a\n\n>b\n", "no bases"},
                                                        {"\n", "empty"},
                                                        {whole.substr(0, whole.size() - 9), "cut short"}}) {
    EXPECT_THAT([&] { read(text); }, refuses_with(cause));
  }
  EXPECT_THAT([&] { read_fasta(at("absent.fa")); }, refuses_with("absent.fa\": cannot be read"));
  EXPECT_THAT([&] { read_fasta(folder()); }, refuses_with("directory"));
}

}  // namespace
}  // namespace kernelscope
