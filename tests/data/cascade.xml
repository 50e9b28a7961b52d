<?xml version="1.0"?>
<!-- Made up for the tests. Every window passes its first stage. -->
<opencv_storage>
<cascade type_id="opencv-cascade-classifier">
  <stageType>BOOST</stageType>
  <featureType>HAAR</featureType>
  <height>20</height>
  <width>8</width>
  <stageNum>2</stageNum>
  <stages>
    <_>
      <maxWeakCount>1</maxWeakCount>
      <stageThreshold>-1.</stageThreshold>
      <weakClassifiers>
        <_><internalNodes>0 -1 0 0.</internalNodes><leafValues>-1. 1.</leafValues></_>
      </weakClassifiers></_>
    <_>
      <maxWeakCount>2</maxWeakCount>
      <stageThreshold>1.5</stageThreshold>
      <weakClassifiers>
        <_><internalNodes>0 -1 0 3.1e-02</internalNodes><leafValues>-1. 1.</leafValues></_>
        <_>
          <internalNodes>
            0 -1 1 -1.7e-02</internalNodes>
          <leafValues>
            0.5 -0.25</leafValues></_></weakClassifiers></_></stages>
  <features>
    <_>
      <rects>
        <_>0 0 8 20 -1.</_>
        <_>0 0 4 10 2.</_>
        <_>4 10 4 10 2.</_></rects></_>
    <_>
      <rects>
        <_>2 12 6 2 -1.</_>
        <_>4 14 2 2 3.</_></rects>
      <tilted>1</tilted></_></features></cascade>
</opencv_storage>
